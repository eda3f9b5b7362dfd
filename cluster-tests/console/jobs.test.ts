import { describe, expect, test } from 'vitest';
import { readWhole, writeWhole } from '../../services/common/fs/whole-file.ts';
import { jobIdIn, workspace } from '../processes/jobs/harness.ts';
import { useCluster } from '../support/cluster.ts';
import { button, card, link, MARKUP, stat, textOf, textsOf, useBrowser } from './support/browser.ts';

const open = useBrowser();

const TUTORIAL = { words: 'I like java\nI like scala\nI like python\nI hate hadoop\n' };

const rowsOf = (page, title) => textsOf(card(page, title).locator('tr:has(td)'));
const samples = (page, stage) => textsOf(card(page, stage).locator('li'));

async function run(space, command, settings, args = []) {
  const result = await space.start([...command, ...space.options(settings), ...args]).ended;
  expect(result.code, result.stderr).toBe(0);
  return jobIdIn(result);
}

async function openInside(cluster, id) {
  const page = await open(`${cluster.web}/jobhistory/job/${id}`);
  await link(page, 'Inside').click();
  return page;
}

function onEitherFramework(cluster) {
  test('a job is followed live, through a retry and its logs, until it is killed', async () => {
    const space = await workspace(cluster);
    const page = await open(`${cluster.web}/cluster`);
    const client = space.submit('trouble.ts', {
      'mapreduce.job.name': MARKUP,
      'mapreduce.map.speculative': false,
      'trouble.m_000001_0': 'throw',
      'trouble.r': 'wait',
    });
    await link(page, MARKUP).click();
    await textOf(stat(page, 'Map')).toBe('100%');
    await textOf(card(page, 'Timeline')).toMatch(/user\d.storm.*r0/);
    await textOf(card(page, 'Counters')).toContain('Failed map tasks 1');
    await rowsOf(page, 'Attempts').toContainEqual(expect.stringMatching(/^m_000001_1 Succeeded .*retry/));
    await page.getByLabel('Show', { exact: true }).selectOption('Failed or killed');
    await rowsOf(page, 'Attempts').toEqual([expect.stringMatching(/^m_000001_0 Failed .*thrown on purpose/)]);
    await button(page, 'm_000001_0').press('Enter');
    await textOf(card(page, 'Logs').locator('pre')).toContain('hello from m_000001_0');

    await button(page, 'Kill').click();
    await button(page.getByRole('dialog'), 'Kill').click();
    await textOf(page.locator('h1')).toBe(`${MARKUP} Killed`);
    expect((await client.ended).code).not.toBe(0);
  });

  test("the tutorial's partitioner is seen at each stage", async () => {
    const space = await workspace(cluster, {}, TUTORIAL);
    const page = await openInside(
      cluster,
      await run(space, ['example', 'partitioner'], {}, [space.input, space.output]),
    );
    await textOf(card(page, 'Splits')).toMatch(/in\/words m0 53 B A whole file, which is smaller/);
    await samples(page, 'The map reads').toEqual([
      '0 I like java',
      '12 I like scala',
      '25 I like python',
      '39 I hate hadoop',
    ]);
    await textOf(card(page, 'The map writes')).toContain('I 1 r1 like 1 r0 java 1 r0 I 1 r1');
    await textOf(card(page, 'Partitioned and sorted')).toMatch(/hadoop 1 r0 hate 1 r0 java 1 r0 .* I 1 r1/);
    await rowsOf(page, 'Shuffle').toEqual(['r0 r1', 'm0 131 B 54 B']);
    await textOf(card(page, 'Skew')).toMatch(
      /r0 8 pairs in 6 groups r1 4 pairs in 1 group .* I r1 4 like r0 3/,
    );
    await textOf(card(page, 'Combiner')).toContain('No combiner has run');
    await page.getByLabel('Reduce', { exact: true }).selectOption('r1');
    await samples(page, 'The reduce reads').toEqual(['I [1, 1, 1, 1]']);
    await samples(page, 'The reduce writes').toEqual(['I 4']);
  });
}

describe('the JobTracker', () => {
  const cluster = useCluster({ framework: 'classic' });
  onEitherFramework(cluster);

  test.each([
    ['jobtracker', 'Slots'],
    ['tasktracker', 'Tasks running'],
  ])('the %s has its own view', async (role, figure) => {
    const { web } = (await cluster.daemons()).find((daemon) => daemon.role === role);
    const page = await open(web);
    await textOf(stat(page, figure)).toMatch(/^\d+$/);
    await link(page, 'Cluster').click();
    await textOf(card(page, 'user1.storm')).toMatch(/TaskTracker Up \d+ slots?/);
    expect((await fetch(`${web}/metrics`)).status).toBe(200);
  });
});

describe('YARN', () => {
  const cluster = useCluster({ framework: 'yarn' });
  onEitherFramework(cluster);

  test('splits, spills and the savings of a combiner are drawn', async () => {
    const words = Array.from(
      { length: 100_000 },
      (_, index) => `${String(index).padStart(9, '0')} elephant!\n`,
    );
    const space = await workspace(cluster, {}, { words: words.join('') });
    const settings = {
      'mapreduce.task.io.sort.mb': 1,
      'mapreduce.input.fileinputformat.split.maxsize': 960_000,
    };
    const page = await openInside(
      cluster,
      await run(space, ['example', 'wordcount'], settings, [space.input, space.output]),
    );
    await textOf(card(page, 'Splits')).toMatch(/Cut at split.maxsize.*within 1.1 times the split size/);
    await page.getByRole('button', { name: /^m0/ }).click();
    await textOf(page.locator('.detail')).toContain('m0 960,000 + 1,040,000 Not cut again');
    await textOf(card(page, 'Sort buffer')).toMatch(
      /spills at 1 MB.*Spill 1 [\d,]+ 1 MB .*Spill 2.*The rest, merged with \d spills 103,998/,
    );
    await textOf(card(page, 'Combiner')).toContain('49% fewer pairs to shuffle Before 200,000 After 100,002');
  });

  test("a Streaming job's records and logs stay text", async () => {
    const space = await workspace(cluster, {}, { line: `${MARKUP}\t你好\n` });
    const args = [
      '-input',
      space.input,
      '-output',
      space.output,
      '-mapper',
      'tee /dev/stderr',
      '-reducer',
      'cat',
    ];
    const page = await openInside(
      cluster,
      await run(space, ['mapred', 'streaming'], { 'mapreduce.job.maps': 1 }, args),
    );
    await samples(page, 'The map writes').toEqual([`${MARKUP} 你好 r0`]);
    await samples(page, 'The reduce reads').toEqual([`${MARKUP} [你好]`]);
    await link(page, 'Overview').click();
    await button(page, 'm_000000_0').click();
    await textOf(card(page, 'Logs')).toContain(`${MARKUP} 你好`);
  });

  test('a history of 10,000 attempts makes a small page, on which one failure can be found', async () => {
    const space = await workspace(cluster);
    const id = jobIdIn(await space.submit('wordcount.ts').ended);
    const path = `${space.fs.homeDirectory}/.staging/history/${id}.json`;
    const stored = JSON.parse(await readWhole(space.fs, path));
    const [first] = stored.value.attempts;
    stored.value.attempts = Array.from({ length: 10_000 }, (_, task) => ({
      ...first,
      id: first.id.replace(/\d+_0$/, `${String(task).padStart(6, '0')}_0`),
      state: task === 7777 ? 'FAILED' : 'SUCCEEDED',
      isSpeculative: task === 42,
      startedAt: first.startedAt + 10 * task,
      finishedAt: first.startedAt + 10 * task + 40,
    }));
    await writeWhole(space.fs, path, JSON.stringify(stored), { overwrite: true });

    const page = await open(`${cluster.web}/#/jobs/${id}`);
    await textOf(stat(page, 'Attempts')).toBe('10,000');
    expect(await page.locator('.lane').count()).toBe(4);
    expect(await page.locator('*').count()).toBeLessThan(1000);
    expect(await page.locator('.lane path.spare').count()).toBe(1);
    await page.locator('.lane path.bad').click({ force: true });
    await page.locator('.lane .chosen').waitFor();
    await page.getByLabel('Show', { exact: true }).selectOption('Failed or killed');
    await rowsOf(page, 'Attempts').toEqual([expect.stringMatching(/^m_007777_0 Failed/)]);
  });

  test('the list says why a job has failed, and why one waits', async () => {
    const space = await workspace(cluster);
    const page = await open(`${cluster.web}/#/jobs`);
    const row = (name) => textOf(card(page, 'Applications').locator('tr', { has: link(page, name) }));
    await rowsOf(page, 'Queues').toEqual([expect.stringMatching(/^default .* 100% 100%/)]);
    space.submit('trouble.ts', {
      'mapreduce.job.name': 'doomed',
      'trouble.m': 'throw',
      'mapreduce.map.maxattempts': 1,
    });
    await row('doomed').toMatch(/thrown on purpose.* Failed/);

    await cluster.kill('nodemanager');
    await cluster.restart('resourcemanager');
    space.submit('wordcount.ts', { 'mapreduce.job.name': 'patient' });
    await row('patient').toMatch(/no worker is running Waiting/);
    await cluster.start();
    await row('patient').toContain('Succeeded');
  });
});
