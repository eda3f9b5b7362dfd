import { expect, test } from 'vitest';
import { holdersOf, underLoad, useChaosCluster } from './support/fixtures.ts';
import { startGatedJob } from './support/gated-job.ts';

const { cluster, hdfs } = useChaosCluster({
  framework: 'classic',
  settings: { 'tusker.tasktracker.slots': '1' },
});

test('files and a running job outlive a kill of the JobTracker, which comes back before the NameNode', async () => {
  const job = await startGatedJob(cluster, await hdfs(), 'TypeScript');
  await underLoad(cluster, async () => {
    await job.open(1);
    expect(await cluster.chaos.kill('jobtracker')).toBe('Killed jobtracker@cj.storm.');
    await cluster.chaos.kill('namenode');
    await cluster.chaos.restart('jobtracker');
  });
  await job.expectRightOutput();
});

test('a map runs again when its worker is cut off', async () => {
  const job = await startGatedJob(cluster, await hdfs(), 'Streaming');
  await cluster.chaos.partition(await job.nodesOf(0));
  await job.expectRightOutput();
  expect(await job.nodesOf(0)).toHaveLength(2);
});

test.each([
  ['killed', (node) => cluster.chaos.kill(node)],
  ['cut off', (node) => cluster.chaos.partition([node])],
  ['paused', (node) => cluster.chaos.pause(node)],
])('a worker that is %s past its death has its blocks copied, and joins again', async (_how, lose) => {
  const fs = await hdfs();
  await underLoad(cluster, async (load) => {
    const [[victim]] = await holdersOf(fs, load.pinnedFile);
    await lose(victim);
    await cluster.chaos.untilDead(victim);
    await cluster.chaos.untilReplicated(load.pinnedFile);
    const others = ['user1.storm', 'user2.storm', 'user3.storm'].filter((node) => node !== victim);
    for (const holders of await holdersOf(fs, load.pinnedFile)) expect(holders).toEqual(others);
    await load.progress('operations', 5);
  });
});
