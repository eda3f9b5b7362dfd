import { describe, expect, test } from 'vitest';
import { useCluster } from '../../support/cluster.ts';
import { applicationCaches, jobContract } from './contract.ts';
import { counter, jobIdIn, workspace } from './harness.ts';

const cluster = useCluster({ framework: 'classic', settings: { 'tusker.tasktracker.slots': 2 } });

describe('local mode', () => jobContract(cluster, 'local'));

describe('the JobTracker', () => {
  jobContract(cluster, 'classic');

  test('a job and the history survive its kill -9', async () => {
    const earlier = await (await workspace(cluster)).submit('wordcount.ts').ended;
    const space = await workspace(cluster);
    const client = space.submit('trouble.ts', { 'trouble.r_000000_0': 'wait' });
    await space.started('r_000000_0');
    await cluster.kill('jobtracker');
    await cluster.restart('jobtracker');
    const result = await client.ended;
    await space.expectOutput(result);
    expect(counter(result, 'tasks')).toBe(4);
    expect(space.attempts()).toContain('r_000000_1000');
    expect((await space.mapred('-status', jobIdIn(earlier))).stdout).toContain('Job state: SUCCEEDED');
    await space.expectNothingLeft({ workerDirectories: applicationCaches(cluster) });
  });

  test('kill -9 of a TaskTracker and its DataNode, with map output on them, changes no answer', async () => {
    const space = await workspace(cluster, { 'mapreduce.job.reduce.slowstart.completedmaps': 1 });
    const client = space.submit('trouble.ts', { 'trouble.m_000000': 'wait' });
    const { host } = await space.started('m_000002_0');
    const job = (await space.started('m_000000_0')).job;
    await expect
      .poll(async () => (await space.mapred('-history', job)).stdout, { timeout: 60_000 })
      .toMatch(/_m_000002_0\tSUCCEEDED/);
    await Promise.all([cluster.kill('tasktracker', host), cluster.kill('datanode', host)]);
    space.go();
    const result = await client.ended;
    await space.expectOutput(result);
    expect((await space.started('m_000002_1')).host).not.toBe(host);
    expect([counter(result, 'tasks'), counter(result, 'Map input records')]).toEqual([4, 4]);
    await space.expectNothingLeft();
  });

  test('a stopped JobTracker is reported in one line', async () => {
    const space = await workspace(cluster);
    await cluster.kill('jobtracker');
    const { code, stderr } = await space.submit('wordcount.ts').ended;
    expect(code).toBe(1);
    expect(stderr).toMatch(/^Cannot reach the JobTracker at \S+: .*Is the cluster running\?\n$/);
  });
});
