import { describe, expect, test } from 'vitest';
import { QUICK_JVM } from '../../services/cli/java/job-defaults.ts';
import { PATIENTLY, underLoad, useChaosCluster } from './support/fixtures.ts';
import { startGatedJob } from './support/gated-job.ts';

// With room for one container on each worker, a job's master and its two maps are on three different nodes.
const { cluster, hdfs } = useChaosCluster({
  framework: 'yarn',
  settings: { 'yarn.nodemanager.resource.memory-mb': '1024', 'mapred.child.java.opts': QUICK_JVM.join(' ') },
});

describe.each(['TypeScript', 'Streaming', 'Java'])('a %s job', (language) => {
  test('runs a map again when its worker is killed', async () => {
    const job = await startGatedJob(cluster, await hdfs(), language);
    const [victim] = await job.nodesOf(0);
    await cluster.chaos.kill(victim);
    await job.expectRightOutput();
    expect((await job.nodesOf(0)).length).toBeGreaterThan(1);
  });

  test('makes up for a reduce and a finished map when their worker is killed during the shuffle', async () => {
    const job = await startGatedJob(cluster, await hdfs(), language);
    const [victim] = await job.nodesOf(1);
    await job.open(1);
    await job.untilShuffling();
    await cluster.chaos.kill(victim);
    await job.expectRightOutput();
    expect((await job.nodesOf(1)).length).toBeGreaterThan(1);
  });
});

test('a half-mapped job outlives the loss of an attempt', async () => {
  const job = await startGatedJob(cluster, await hdfs(), 'TypeScript');
  await expect(cluster.chaos.untilMapped({ timeoutMs: 1 })).rejects.toThrow('is 0% mapped');
  await job.open(1);
  expect(await cluster.chaos.untilMapped()).toMatch(/is 50% mapped/);
  expect(await cluster.chaos.killTask()).toMatch(/^Killed attempt_\w+_0\.$/);
  await job.expectRightOutput();
});

test.each(['namenode', 'resourcemanager'])(
  'files and a running job outlive a kill of the %s',
  async (role) => {
    const job = await startGatedJob(cluster, await hdfs(), 'TypeScript');
    await underLoad(cluster, async () => {
      await job.open(1);
      expect(await cluster.chaos.kill(role)).toMatch(/^Killed/);
    });
    await job.expectRightOutput();
  },
);

test('files and a running job outlive a kill of everything, though HDFS comes back last', async () => {
  const job = await startGatedJob(cluster, await hdfs(), 'TypeScript');
  await underLoad(cluster, async () => {
    await job.open(1);
    await cluster.chaos.kill('all');
    await cluster.chaos.restart('resourcemanager');
    await cluster.chaos.restart('nodemanager');
  });
  await job.expectRightOutput({ hasClient: false });
});

test("the containers' logs reach HDFS", async () => {
  const fs = await hdfs();
  await expect
    .poll(async () => (await fs.contentSummary('/tmp/logs')).fileCount, PATIENTLY)
    .toBeGreaterThan(0);
});
