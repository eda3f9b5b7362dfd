import { expect, test } from 'vitest';
import { ROLES } from '../../services/cluster/roles.ts';
import { writeWhole } from '../../services/common/fs/whole-file.ts';
import { succeed, useCluster } from '../support/cluster.ts';
import {
  answer,
  button,
  card,
  eventually,
  link,
  stat,
  textOf,
  textsOf,
  useBrowser,
} from './support/browser.ts';
import { hdfsOf } from './support/hdfs.ts';

const MEGABYTE = 2 ** 20;

const cluster = useCluster({
  workers: 3,
  settings: { 'dfs.heartbeat.interval': '400ms', 'dfs.namenode.heartbeat.recheck-interval': '500ms' },
});
const open = useBrowser();
const webOf = async (role) => (await cluster.daemons()).find((daemon) => daemon.role === role).web;
const stateOf = (page, host, title) =>
  textOf(card(page, host).locator('li', { hasText: title }).locator('.badge'));

test("every web port opens its daemon's own view, and serves its figures", async () => {
  const headings = { namenode: 'HDFS is healthy', resourcemanager: 'Jobs' };
  const daemons = (await cluster.daemons()).filter(({ web, host }) => web && !/user[23]/.test(host));
  expect(daemons).toHaveLength(5);
  for (const { role, host, web } of daemons) {
    const { title } = ROLES[role];
    const page = await open(web);
    await textOf(page.locator('h1')).toBe(headings[role] ?? `${title} on ${host}`);
    await link(page, `${title} ${host}`).click();
    await textOf(card(page, 'Log')).toContain(`${title}: Starting on ${host}`);
    await page.locator('.stat').first().waitFor();
    await page.close();
    expect(await (await fetch(`${web}/metrics`)).text()).toMatch(/^jvm_metrics_mem_heap_used_m \d/m);
  }
  const { beans } = await (
    await fetch(`${cluster.web}/jmx?qry=Hadoop:service=NameNode,name=FSNamesystemState`)
  ).json();
  expect(beans).toMatchObject([{ NumLiveDataNodes: 3, FSState: 'Operational' }]);
});

test("language and theme follow the browser's, and a choice is remembered", async () => {
  const page = await open(cluster.web, { locale: 'zh-CN', colorScheme: 'dark' });
  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
  await textOf(page.locator('h1')).toBe('HDFS 运行正常');
  const dark = await background();
  await button(page, 'English').press('Enter');
  await textOf(card(page, 'Events')).toContain('user3.storm joined');
  await button(page, 'Light theme').press('Enter');
  await eventually(background).not.toBe(dark);
  await page.reload();
  await textOf(page.locator('h1')).toBe('HDFS is healthy');
  expect(await background()).not.toBe(dark);
});

test('safe mode is shown while it lasts', async () => {
  const page = await open(cluster.web);
  await succeed(cluster.run(['hdfs', 'dfsadmin', '-safemode', 'enter']));
  await textOf(page.locator('h1')).toBe('HDFS is in safe mode');
  await succeed(cluster.run(['hdfs', 'dfsadmin', '-safemode', 'leave']));
  await textOf(stat(page, 'Safe mode')).toBe('Off');
  await textOf(card(page, 'Events')).toMatch(/Safe mode ended.*Safe mode began/);
});

test('a corrupted replica is found by a read', async () => {
  await writeWhole(await hdfsOf(cluster), '/fragile', 'the only copy', { replication: 1 });
  const page = await open(`${cluster.web}/#/files/fragile`);
  await textOf(page.locator('pre')).toBe('the only copy');
  await page.getByRole('button', { name: 'Corrupt on' }).click();
  await answer(page, await cluster.chaos.token());
  await textOf(page.getByRole('status')).toContain('blk_');
  await button(page, 'Read again').click();
  await page.getByRole('img', { name: 'Corrupt' }).waitFor();
  await link(page, 'Cluster').click();
  await textOf(page.locator('h1')).toBe('No replica is left of 1 block');
  await (await hdfsOf(cluster)).delete('/fragile');
  await textOf(page.locator('h1')).toBe('HDFS is healthy');
});

test('a node is killed with the token, its death appears live, and its blocks are copied', async () => {
  await writeWhole(await hdfsOf(cluster), '/precious', Buffer.alloc(4 * MEGABYTE), { blockSize: MEGABYTE });
  const map = await open(`${cluster.web}/#/files/precious`);
  await textOf(map.locator('tfoot')).toBe('Good replicas 2/2 2/2 2/2 2/2');
  const row = map.locator('tbody tr:has(.replica)').first();
  const [host, held] = [(await row.locator('th').innerText()).trim(), await row.locator('.replica').count()];

  const page = await open(cluster.web);
  await button(page, `Kill the DataNode on ${host}`).click();
  await answer(page, 'a-guess');
  await textOf(page.getByRole('dialog')).toContain("That is not the cluster's token");
  expect((await cluster.chaos.status()).daemons.filter(({ state }) => state !== 'running')).toEqual([]);
  await answer(page, await cluster.chaos.token());

  await textOf(page.locator('h1')).toBe(`${host} is dead`);
  await stateOf(page, host, 'DataNode').toBe('Dead');
  await textOf(card(page, 'Events')).toContain(`${host} was declared dead`);
  await textsOf(map.getByRole('img', { name: 'Lost with its node' })).toHaveLength(held);
  await textsOf(map.getByRole('img', { name: 'New copy' })).toHaveLength(held);
  await textOf(map.locator('tfoot')).toBe('Good replicas 2/2 2/2 2/2 2/2');

  await button(page, `Revive the DataNode on ${host}`).click();
  await textOf(page.locator('h1')).toBe('HDFS is healthy');
  await button(page, `Pause the NodeManager on ${host}`).click();
  await stateOf(page, host, 'NodeManager').toBe('Paused');
  await button(page, `Revive the NodeManager on ${host}`).click();
  await stateOf(page, host, 'NodeManager').toBe('Up');
});

test("a page says that its daemon is gone or paused, and another daemon's page brings that back", async () => {
  const own = await open(cluster.web);
  const other = await open(`${await webOf('resourcemanager')}/#/cluster`);
  await textOf(own.locator('h1')).toBe('HDFS is healthy');
  const paused = await open(await webOf('secondarynamenode'));
  await card(paused, 'Log').waitFor();
  await cluster.chaos.pause('secondarynamenode');
  await cluster.kill('namenode');
  await textOf(own.getByRole('alert')).toContain('The NameNode on cj.storm is gone.');
  await textOf(other.locator('h1')).toBe('The NameNode is not answering');

  await button(other, 'Revive the NameNode on cj.storm').click();
  await answer(other, await cluster.chaos.token());
  await textOf(own.getByRole('alert')).toBe('');
  await textOf(paused.getByRole('alert')).toContain('The SecondaryNameNode on cj.storm is not answering.');
  await textOf(other.locator('h1')).toBe('HDFS is healthy');
});
