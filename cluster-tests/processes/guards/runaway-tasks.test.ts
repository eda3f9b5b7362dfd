import { join } from 'node:path';
import { expect, test } from 'vitest';
import { succeed, useCluster } from '../../support/cluster.ts';

const cluster = useCluster({
  workers: 1,
  framework: 'classic',
  settings: {
    'tusker.tasktracker.slots': 8,
    'yarn.nodemanager.container-monitor.interval-ms': 200,
    'tusker.container.output.limit': '1m',
    'yarn.nodemanager.container-log-monitor.dir-size-limit-bytes': '10m',
    // No disk has this much free, so the worker's always counts as nearly full.
    'yarn.nodemanager.disk-health-checker.min-free-space-per-disk-mb': 2 ** 40,
  },
});

const RUNAWAYS = [
  ['heap', 'mapreduce.map.memory.mb=150', 'The task ran out of memory'],
  ['buffers', 'mapreduce.map.memory.mb=150', 'is running beyond physical memory limits'],
  ['loop', 'mapreduce.task.timeout=4000', 'mapreduce.task.timeout'],
  ['flood', 'mapreduce.job.name=flood', 'bytes of logs, which is past'],
  ['files', 'mapreduce.job.name=files', "The worker's disk is nearly full, and this job holds"],
  ['spills', 'mapreduce.task.io.sort.mb=4', "The worker's disk is nearly full, and this job holds"],
];

test('each runaway task fails with its cause, beside a job that succeeds on the same worker', async () => {
  const daemons = await cluster.daemons();
  const failures = RUNAWAYS.map(async ([way, setting, cause]) => {
    const settings = [
      `runaway=${way}`,
      setting,
      'mapreduce.reduce.memory.mb=150',
      'mapred.map.max.attempts=1',
    ];
    const job = ['tusker', 'run', join(import.meta.dirname, 'support/runaway.ts')];
    const { code, stderr } = await cluster.run([
      ...job,
      ...settings.map((each) => `-D${each}`),
      '/',
      `/${way}`,
    ]);
    expect(stderr, way).toContain(cause);
    expect(code, way).toBe(1);
  });
  const bystander = succeed(cluster.run(['tusker', 'example', 'pi', '10', '100']));
  await Promise.all([...failures, expect(bystander).resolves.toContain('Pi is 3.148')]);
  expect(await cluster.daemons()).toEqual(daemons);
});
