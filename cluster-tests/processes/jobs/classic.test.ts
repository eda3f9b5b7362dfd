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

  test('a stopped JobTracker is reported in one line', async () => {
    const space = await workspace(cluster);
    await cluster.kill('jobtracker');
    const { code, stderr } = await space.submit('wordcount.ts').ended;
    expect(code).toBe(1);
    expect(stderr).toMatch(/^Cannot reach the JobTracker at \S+: .*Is the cluster running\?\n$/);
  });
});
