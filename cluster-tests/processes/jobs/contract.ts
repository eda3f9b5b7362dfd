import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { counter, eventually, INPUT, jobIdIn, workspace } from './harness.ts';

/** Where the workers keep each job's files, map output included. */
export function applicationCaches({ dir }) {
  // A recursive listing would trip over the logs that the workers are removing.
  const inside = (parent) => readdirSync(parent).map((name) => join(parent, name));
  return inside(join(dir, 'nodes'))
    .flatMap((node) => ['yarn', 'mapred'].map((daemon) => join(node, daemon, 'local/usercache')))
    .filter(existsSync)
    .flatMap(inside)
    .map((user) => join(user, 'appcache'));
}

/** What a job can count on, wherever it runs. */
export function jobContract(cluster, framework) {
  const settings = { 'mapreduce.framework.name': framework, 'mapreduce.local.map.tasks.maximum': 3 };
  const open = (files, user) => workspace(cluster, settings, files, user);
  const tidy = (space, outputs, clientFiles) =>
    space.expectNothingLeft({ outputs, clientFiles, workerDirectories: applicationCaches(cluster) });

  test("the tutorial's WordCount prints Hadoop's lines, and its counts", async () => {
    const space = await open({ hello: 'hello you\nhello me\n' });
    const result = await space.submit('wordcount.ts').ended;
    await space.expectOutput(result, 'hello\t2\nme\t1\nyou\t1\n');
    expect(result.stderr).toMatch(/^\d{4}-\d\d-\d\d [\d:,]+ INFO mapreduce.Job: {2}map 100% reduce 100%$/m);
    expect(result.stderr).toContain(`Job ${jobIdIn(result)} completed successfully`);
    expect(counter(result, 'Map output records')).toBe(4);
    expect(counter(result, 'Data-local map tasks')).toBe(framework === 'local' ? 0 : 1);
    if (framework !== 'local') expect(applicationCaches(cluster)).not.toEqual([]);
    await tidy(space);
  });

  test('attempts that throw, crash or exit are retried, and only the winners count', async () => {
    const space = await open();
    const result = await space.submit('trouble.ts', {
      'mapreduce.job.reduces': 2,
      'trouble.m_000000_0': 'throw',
      'trouble.m_000001_0': 'crash',
      'trouble.m_000002_0': 'stray',
      'trouble.r_000001_0': 'exit',
    }).ended;
    await space.expectOutput(result);
    expect(result.stderr).toMatch(/_m_000000_0, Status : FAILED\nError: thrown on purpose\n/);
    expect(result.stderr).toMatch(/_m_000002_0, Status : FAILED\nError: nobody awaits this\n/);
    const titles = ['tasks', 'Map input records', 'Failed map tasks', 'Failed reduce tasks'];
    expect(titles.map((title) => counter(result, title))).toEqual([5, 4, 3, 1]);
    await tidy(space);
  });

  test("an exception fails the job, shown once at the user's file and line", async () => {
    const space = await open({ a: 'fine\n', b: 'poison\n' });
    const { code, stderr } = await space.submit('wordcount.ts', { 'mapreduce.map.maxattempts': 2 }).ended;
    expect(code).toBe(1);
    expect(stderr.slice(stderr.indexOf(' failed 2 times:')).split('\n')).toEqual([
      ' failed 2 times:',
      'RangeError: cannot count poison',
      '    at check (check.ts:2:32)',
      "      2 | if (line === 'poison') throw new RangeError(`cannot count ${line}`);",
      expect.stringMatching(/^ {4}at .*\(wordcount.ts:7:5\)$/),
      '',
    ]);
    await tidy(space, []);
  });

  test('input that no retry can mend fails the job at its first attempt', async () => {
    const space = await open({ gbk: Buffer.from([0xc4, 0xe3, 0xba, 0xc3, 0x0a]) });
    const { code, stderr } = await space.submit('trouble.ts').ended;
    expect(code).toBe(1);
    expect(stderr).toContain('mapreduce.input.encoding');
    expect(space.attempts()).toEqual(['m_000000_0']);
    await tidy(space, []);
  });

  test('an endless loop is timed out, but a long task that reports progress is not', async () => {
    const space = await open();
    const result = await space.submit('trouble.ts', {
      'mapreduce.task.timeout': 3000,
      'trouble.m_000000_0': 'hang',
      'trouble.m_000001': 'toil',
    }).ended;
    await space.expectOutput(result);
    expect(result.stderr).toMatch(/_m_000000_0, Status : FAILED\nTimed out after 3 secs/);
    expect(result.stderr).not.toContain('_m_000001_0');
    await tidy(space);
  });

  test('a straggler is overtaken by a speculative attempt, and killed', async () => {
    const space = await open();
    const result = await space.submit('trouble.ts', {
      'tusker.speculation.delay': 1000,
      'mapreduce.job.reduce.slowstart.completedmaps': 1,
      'trouble.m_000001_0': 'wait',
    }).ended;
    await space.expectOutput(result);
    expect(space.attempts()).toContain('m_000001_1');
    expect(counter(result, 'Killed map tasks')).toBeGreaterThan(0);
    expect([counter(result, 'Failed map tasks'), counter(result, 'tasks')]).toEqual([0, 4]);
    await tidy(space);
  });

  test('Ctrl-C kills the job, and publishes nothing', async () => {
    const space = await open();
    const client = space.submit('trouble.ts', { 'mapreduce.job.reduces': 2, 'trouble.r_000001': 'hang' });
    await space.started('r_000001_0');
    client.child.kill('SIGINT');
    const { code, stderr } = await client.ended;
    expect(code).toBe(130);
    expect(stderr).toContain('failed with state KILLED');
    await tidy(space, []);
  });

  test('a driver runs jobs in dependency order, with files and archives', async () => {
    const space = await open();
    const at = (name) => join(space.local, name);
    writeFileSync(at('words.txt'), 'hello\n');
    writeFileSync(at('inner.txt'), 'you me\n');
    execFileSync('tar', ['czf', 'more.tgz', 'inner.txt'], { cwd: space.local });
    const shipped = ['-files', `${at('words.txt')}#list`, '-archives', `${at('more.tgz')}#unpacked`];
    const result = await space.submit('pipeline.ts', {}, [...shipped, space.input, space.output]).ended;
    await space.expectOutput(result, 'hello\t3\nme\t1\nyou\t2\n');
    expect(result.stdout).toBe('merged 3\n');
    await tidy(space, ['out', 'out-a', 'out-b']);
  });

  test('a missing input and an existing output are each refused in one line', async () => {
    const space = await open();
    const refusal = (...paths) => space.submit('wordcount.ts', {}, paths).ended;
    expect(await Promise.all([refusal('/nowhere', space.output), refusal(space.input, space.input)])).toEqual(
      [
        { code: 1, stdout: '', stderr: `Input path does not exist: ${space.fs.uri}/nowhere\n` },
        { code: 1, stdout: '', stderr: `Output directory ${space.fs.uri}${space.input} already exists\n` },
      ],
    );
    await tidy(space, []);
  });

  if (framework === 'local') return;

  test('a job outlives its client, and mapred job lists, inspects and kills it', async () => {
    const space = await open();
    const client = space.submit('trouble.ts', { 'trouble.r_000000': 'wait' });
    const { job } = await space.started('r_000000_0');
    client.child.kill('SIGKILL');
    const output = async (...args) => (await space.mapred(...args)).stdout;
    expect(await output('-list')).toMatch(
      new RegExp(`^Total jobs:1\n.*\n *${job}\t +trouble.ts\t +RUNNING\t`),
    );
    await eventually(async () => expect(await output('-status', job)).toContain('map() completion: 1.0\n'));
    expect(await space.mapred('-kill', job)).toMatchObject({ code: 0, stdout: `Killed job ${job}\n` });

    const attempt = `${job.replace('job', 'attempt')}_m_000002_0`;
    const [active, all, status, count, logs, unknown] = await Promise.all([
      output('-list'),
      output('-list', 'all'),
      output('-status', job),
      output('-counter', job, 'org.apache.hadoop.mapreduce.TaskCounter', 'MAP_INPUT_RECORDS'),
      output('-logs', job, attempt),
      space.mapred('-status', 'job_1_0001'),
    ]);
    expect(active).toMatch(/^Total jobs:0\n/);
    expect(all).toMatch(new RegExp(`${job}\t.*KILLED`));
    expect(status).toContain('Job state: KILLED\n');
    expect(count).toBe('4\n');
    expect(logs).toContain('hello from m_000002_0\n');
    expect(unknown).toMatchObject({ code: 255, stdout: 'Could not find job job_1_0001\n' });
    await tidy(space, [], [expect.stringMatching(/^tusker-job-/)]);
  });

  test('mapred job kills and fails attempts, and their task is tried again', async () => {
    const space = await open();
    const client = space.submit('trouble.ts', { 'trouble.r_000000_0': 'wait', 'trouble.r_000000_1': 'wait' });
    const { job } = await space.started('r_000000_0');
    const task = `${job.replace('job', 'attempt')}_r_000000`;
    expect((await space.mapred('-kill-task', `${task}_0`)).stdout).toBe(`Killed task ${task}_0\n`);
    await space.started('r_000000_1');
    expect(await space.mapred('-fail-task', `${task}_0`)).toMatchObject({ code: 255 });
    expect(await space.mapred('-fail-task', `${task}_1`)).toMatchObject({ code: 0 });
    const result = await client.ended;
    await space.expectOutput(result);
    expect(['Killed', 'Failed'].map((how) => counter(result, `${how} reduce tasks`))).toEqual([1, 1]);
  });

  test("a small job gets its turn while another user's fills the cluster", async () => {
    const files = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`f${index}`, 'word\n']));
    const [large, small] = [await open(files), await open(INPUT, 'student')];
    const hog = large.submit('trouble.ts', { 'trouble.m': 'dawdle' });
    await large.started('m_000003_0');
    await small.expectOutput(await small.submit('wordcount.ts').ended);
    expect(large.attempts()).not.toContain('r_000000_0');
    large.go();
    await large.expectOutput(await hog.ended, 'word\t100\n');
  });

  const worker = framework === 'yarn' ? 'nodemanager' : 'tasktracker';

  test(`kill -9 of a ${worker} and its DataNode, with map output on them, changes no answer`, async () => {
    const space = await open();
    const client = space.submit('trouble.ts', {
      'mapreduce.job.reduce.slowstart.completedmaps': 1,
      'trouble.m_000000': 'wait',
    });
    const { host, job } = await space.started('m_000002_0');
    await eventually(async () =>
      expect((await space.mapred('-history', job)).stdout).toMatch(/_m_000002_0\tSUCCEEDED/),
    );
    await Promise.all([cluster.kill(worker, host), cluster.kill('datanode', host)]);
    // On YARN the node may have held the master too, and the next one counts attempts from 1000.
    const again = await eventually(() =>
      space.mark(space.attempts().find((each) => /^m_000002_1/.test(each))),
    );
    space.go();
    const result = await client.ended;
    await space.expectOutput(result);
    expect(again.host).not.toBe(host);
    expect([counter(result, 'tasks'), counter(result, 'Map input records')]).toEqual([4, 4]);
    await cluster.start();
    await tidy(space);
  });
}
