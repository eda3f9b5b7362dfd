import { expect, test } from 'vitest';
import { underLoad, useChaosCluster } from './support/fixtures.ts';
import { startGatedJob } from './support/gated-job.ts';

const { cluster, hdfs } = useChaosCluster({
  framework: 'classic',
  workers: 2,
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
  expect(await job.nodesOf(0)).toEqual(['user1.storm', 'user2.storm']);
});
