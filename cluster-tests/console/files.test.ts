import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readWhole, writeWhole } from '../../services/common/fs/whole-file.ts';
import { useCluster } from '../support/cluster.ts';
import {
  answer,
  button,
  card,
  eventually,
  link,
  MARKUP,
  stat,
  textOf,
  textsOf,
  useBrowser,
} from './support/browser.ts';
import { hdfsOf } from './support/hdfs.ts';

const MEGABYTE = 2 ** 20;

const cluster = useCluster({ framework: 'none' });
const open = useBrowser();
const names = (page) => textsOf(page.locator('tbody .name'));

test('a file is uploaded, mapped, downloaded, renamed and deleted', async () => {
  const fs = await hdfsOf(cluster);
  const buffer = randomBytes(2.5 * MEGABYTE);
  const page = await open(`${cluster.web}/explorer.html`);
  await button(page, 'New directory').click();
  await answer(page, 'class');
  await link(page, 'class').click();
  await page.getByText('This directory is empty.').waitFor();

  await page.getByLabel('Block size').selectOption('1 MB');
  const upload = () =>
    page.locator('[type=file]').setInputFiles({ name: 'a.bin', mimeType: 'text/html', buffer });
  await upload();
  await page.getByText('Uploaded a.bin').waitFor();
  expect((await readWhole(fs, '/class/a.bin')).equals(buffer)).toBe(true);
  await upload();
  await textOf(page.getByRole('status')).toContain('already exists');

  await link(page, 'a.bin').click();
  await textsOf(card(page, 'Block map').locator('tr')).toEqual([
    'The file 0 1 MB 1 1 MB 2 512 KB',
    'user1.storm 0 1 2',
    'user2.storm 0 1 2',
    'Good replicas 2/2 2/2 2/2',
  ]);
  await textOf(card(page, 'Contents')).toContain('Not text.');
  const [download] = await Promise.all([page.waitForEvent('download'), link(page, 'Download').click()]);
  expect(download.suggestedFilename()).toBe('a.bin');
  expect(readFileSync(await download.path()).equals(buffer)).toBe(true);

  await button(page, 'Rename').click();
  await answer(page, '/nowhere/b.bin');
  await textOf(page.getByRole('dialog').getByRole('alert')).toContain('/nowhere');
  await answer(page, '/class/b.bin');
  await textOf(page.locator('h1')).toBe('HDFS/class/b.bin');
  await button(page, 'Delete').click();
  await button(page.getByRole('dialog'), 'Delete').click();
  await page.getByText('This directory is empty.').waitFor();
  expect(await fs.status(`${fs.homeDirectory}/.Trash/Current/class/b.bin`)).toBeDefined();
});

test('names and contents stay text, in any script, and the keyboard alone reaches them', async () => {
  const fs = await hdfsOf(cluster);
  const name = `${MARKUP} 大象 100% #?&.html`;
  const contents = `<script>throw 'ran'</script>\n${MARKUP} 你好`;
  await writeWhole(fs, `/text/${name}`, contents);
  await writeWhole(fs, '/text/packed.gz', gzipSync('unpacked'));
  const page = await open(`${cluster.web}/#/files/text`);
  await names(page).toEqual([name, 'packed.gz']);

  await eventually(async () => {
    await page.keyboard.press('Tab');
    return page.evaluate('document.activeElement.textContent');
  }).toBe(name);
  await page.keyboard.press('Enter');
  await eventually(() => page.locator('pre').textContent()).toBe(contents);
  const { headers } = await fetch(new URL(await link(page, 'Download').getAttribute('href'), cluster.web));
  expect(headers.get('content-type')).toBe('application/octet-stream');
  expect(headers.get('content-disposition')).toMatch(/^attachment/);

  await page.goBack();
  await link(page, 'packed.gz').press('Enter');
  await textOf(page.locator('pre')).toBe('unpacked');
  await button(page, 'Delete').press('Enter');
  await page.keyboard.press('Escape');
  await textOf(page.locator(':focus')).toBe('Delete');
});

test('a path that is missing is named, and appears once it is made', async () => {
  const page = await open(`${cluster.web}/#/files/later`);
  await textOf(page.locator('main .notice')).toContain('/later');
  await writeWhole(await hdfsOf(cluster), '/later', 'here');
  await textOf(page.locator('pre')).toBe('here');
});

test('a path can name nothing but HDFS', async () => {
  const response = await fetch(`${cluster.web}/api/file?path=file://${cluster.confDir}/masters`);
  expect([response.status, await response.json()]).toEqual([400, { error: 'path: must start with /' }]);
});

test('a pipeline is seen to fill', async () => {
  const writer = await (await hdfsOf(cluster)).create('/growing', { blockSize: MEGABYTE });
  const page = await open(`${cluster.web}/#/files/growing`);
  for (const filled of ['256 KB', '512 KB']) {
    writer.write(Buffer.alloc(MEGABYTE / 4));
    await writer.hflush();
    await textsOf(page.getByRole('img', { name: 'Being written' })).toEqual([filled, filled]);
  }
  await textOf(page.locator('.detail')).toMatch(/client → user\d.storm → user\d.storm/);
  writer.end();
  await textOf(stat(page, 'State')).toBe('Closed');
});

test('the edit log grows', async () => {
  const page = await open(cluster.web);
  await link(page, 'Edit log').click();
  await textOf(card(page, 'On disk')).toMatch(/edits_inprogress.*fsimage_/);
  await (await hdfsOf(cluster)).mkdirs('/logged');
  await textOf(card(page, 'Latest edits').locator('tbody tr').first()).toMatch(/OP_MKDIR .*\/logged/);
});

test('a directory of 100,000 entries is paged and searched', async () => {
  const fs = await hdfsOf(cluster);
  let made = 0;
  const makeMore = async () => {
    while (made < 99_999) await fs.mkdirs(`/wide/part-${String(made++).padStart(5, '0')}`);
  };
  await Promise.all([fs.mkdirs('/wide/大象'), ...Array.from({ length: 200 }, makeMore)]);
  const page = await open(`${cluster.web}/#/files/wide`);
  await page.getByText('1–50 of 100,000').waitFor();
  await button(page, 'Last page').click();
  await names(page).toContain('part-99998');
  await names(page).toHaveLength(50);
  await page.getByRole('searchbox').fill('part-5432');
  await names(page).toEqual(Array.from({ length: 10 }, (_, digit) => `part-5432${digit}`));
  await page.getByRole('searchbox').fill('大');
  await names(page).toEqual(['大象']);
});
