import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { XMLParser } from 'fast-xml-parser';
import { Load } from '../../services/cluster/chaos/run/load.ts';
import { readWhole, writeWhole } from '../../services/common/fs/whole-file.ts';
import { succeed } from '../support/cluster.ts';
import { DRIVER, holdersOf, useChaosCluster } from './support/fixtures.ts';

describe.each([...new Set(['processes', DRIVER])])('over %s', (driver) => {
  const { cluster, hdfs } = useChaosCluster({ driver, framework: 'none', workers: 2 });
  const bytes = randomBytes(300_000);
  const cwd = () => (driver === 'containers' ? '/home/hadoop' : cluster.dir);
  const inShell = (script) => cluster.runOnMaster(['bash', '-ec', script], { cwd: cwd() });
  const put = async (path, replication) => writeWhole(await hdfs(), path, bytes, { replication });
  const isIntact = async (path) => (await readWhole(await hdfs(), path)).equals(bytes);

  test("the master's shell kills, pauses and revives daemons", async () => {
    const script = `
      tusker chaos kill datanode@user1; tusker chaos pause user2; tusker chaos status
      tusker chaos restart user1; tusker chaos resume datanode; tusker chaos status`;
    const states = (await succeed(inShell(script))).match(/^\w+(?= +datanode@user\d.storm$)/gm);
    expect(states).toEqual(['down', 'paused', 'running', 'running']);
  });

  test.each(['corruptReplica', 'deleteReplica'])(
    '%s is repaired, unless it hits the last copy',
    async (fault) => {
      const [spare, last] = [`/${fault}-twice`, `/${fault}-once`];
      await put(spare, 2);
      await cluster.chaos[fault](spare, { node: 'user1' });
      await cluster.chaos.untilReplicated(spare);
      await cluster.chaos[fault](spare, { node: 'user2' });
      expect(await isIntact(spare)).toBe(true);
      await cluster.chaos.untilReplicated(spare);

      await put(last, 1);
      await cluster.chaos[fault](last);
      await expect(isIntact(last)).rejects.toThrow(last);
      await (await hdfs()).delete(last);
    },
  );

  test('a one-way partition silences only the sender, and a slow node answers late', async () => {
    await cluster.chaos.partition(['user1'], { others: ['cj'], oneWay: true });
    expect((await cluster.chaos.status()).faults).toEqual(['user1.storm cannot send to cj.storm']);
    await cluster.chaos.untilDead('user1');
    await cluster.chaos.untilLive('user2');
    await cluster.chaos.heal();
    await cluster.chaos.untilLive('user1');

    await cluster.chaos.slow('cj', 400);
    const startedAt = performance.now();
    await (await hdfs()).status('/');
    expect(performance.now() - startedAt).toBeGreaterThan(390);
  });

  test('a write goes around a full disk, and fails with the cause when all are full', async () => {
    await cluster.chaos.fillDisk('user1');
    await put('/around', 2);
    expect(await holdersOf(await hdfs(), '/around')).toEqual([['user2.storm']]);
    await cluster.chaos.fillDisk('datanode');
    await expect(put('/nowhere', 2)).rejects.toThrow(/space|room|full/i);
    await cluster.chaos.heal();
    await cluster.chaos.untilReplicated('/around');
    expect(await isIntact('/around')).toBe(true);
  });

  test('a write goes on under a new generation stamp when its pipeline breaks', async () => {
    const stampOf = async (path) =>
      (await (await hdfs()).namenode.getBlockLocations({ path, offset: 0, length: 1 })).locations.blocks[0]
        .block.generationStamp;
    await put('/before', 2);
    await cluster.chaos.failPipeline('user2', 100_000);
    await put('/broken', 2);
    expect(await stampOf('/broken')).toBeGreaterThan((await stampOf('/before')) + 1);
    expect(await isIntact('/broken')).toBe(true);
  });

  test("faults over HTTP need the cluster's token", async () => {
    const post = async (token, body) => {
      const headers = token ? { Authorization: `Bearer ${token}` } : {};
      return (await fetch(`${cluster.web}/chaos`, { method: 'POST', headers, body })).status;
    };
    const state = async () =>
      (await (await fetch(`${cluster.web}/chaos`)).json()).daemons.find(({ host }) => host === 'user2.storm')
        .state;
    const token = await cluster.chaos.token();
    const kill = JSON.stringify({ action: 'kill', target: 'user2' });
    expect([await post('', kill), await post('guess', kill), await state()]).toEqual([401, 401, 'running']);
    expect([await post(token, '{'), await post(token, '{"action":"token"}')]).toEqual([400, 400]);
    expect([await post(token, kill), await state()]).toEqual([200, 'down']);
  });

  test('mistakes are explained', async () => {
    const { chaos } = cluster;
    await expect(chaos.kill('user9')).rejects.toThrow('no node "user9". It has cj.storm, user1.storm');
    await expect(chaos.pause('nodemanager')).rejects.toThrow('This cluster has no nodemanager');
    await expect(chaos.partition(['cj'], { others: ['cj'] })).rejects.toThrow('two sides');
    await expect(chaos.corruptReplica('/absent')).rejects.toThrow('/absent');
    await expect(chaos.slow('cj', -1)).rejects.toThrow('delayMs');
  });

  test("a run's checks notice a file that has changed and one that nobody wrote", async () => {
    const load = await Load.start(cluster, { seed: 1, restMs: 1000, withJobs: false });
    const fs = await hdfs();
    const { length } = await fs.status(load.pinnedFile);
    await writeWhole(fs, load.pinnedFile, Buffer.alloc(length), { overwrite: true });
    await writeWhole(fs, `${load.directory}/files/stray`, 'x');
    expect((await load.finish()).flatMap(({ problems }) => problems)).toEqual([
      `${load.pinnedFile} holds bytes that were never written to it`,
      `${load.directory}/files/stray is back after a delete or a rename`,
    ]);
  });

  test('a seeded run reports as text, JSON and JUnit XML', async () => {
    await cluster.chaos.untilReplicated();
    const text = await succeed(
      inShell('tusker chaos run --seed 3 --seconds 3 --json run.json --junit run.xml'),
    );
    expect(text).toMatch(/healed after[^]*^ok +Every acknowledged byte[^]*^Seed 3 passed\.$/m);
    const report = JSON.parse(await succeed(inShell('cat run.json')));
    expect(report).toMatchObject({ seed: 3, passed: true });
    expect(text).toContain(report.faults[0].command);
    const { testsuite } = new XMLParser({ ignoreAttributes: false }).parse(
      await succeed(inShell('cat run.xml')),
    );
    expect(testsuite['@_failures']).toBe('0');
    expect(testsuite.testcase.map((each) => each['@_name'])).toEqual(report.checks.map(({ name }) => name));
  });
});
