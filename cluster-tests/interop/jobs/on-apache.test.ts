import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { counter, jobIdIn, workspace } from '../../processes/jobs/harness.ts';
import { startApacheCluster } from '../support/apache-cluster.ts';
import { stockShell } from '../support/java.ts';

let apache;
let cluster;

beforeAll(async () => {
  // Apache's default, looked at often enough to catch a short task.
  const settings = {
    'yarn.nodemanager.vmem-check-enabled': true,
    'yarn.nodemanager.container-monitor.interval-ms': 500,
  };
  apache = await startApacheCluster({ dataNodes: 2, yarn: true, settings });
  cluster = { conf: apache.conf, env: { HADOOP_CONF_DIR: apache.confDirectory } };
});
afterAll(() => apache?.stop());

test('a TypeScript job file runs on Apache HDFS and YARN, given only HADOOP_CONF_DIR', async () => {
  const space = await workspace(cluster);
  const result = await space.submit('wordcount.ts', { 'mapreduce.job.reduces': 2 }).ended;
  await space.expectOutput(result);
  expect(counter(result, 'Shuffled Maps ')).toBe(6);
  const printed = await stockShell(apache.hdfs, ['-cat', `${space.output}/part-*`]);
  expect(printed.stdout.split('\n').sort()).toEqual(['', 'again\t1', 'hello\t3', 'me\t1', 'you\t2']);
  const status = await space.mapred('-status', jobIdIn(result));
  expect(status.stdout).toMatch(/Job state: SUCCEEDED\n[^]*Map input records=4/);
  await space.expectNothingLeft();
});

test('a Streaming job runs there with a shipped script', async () => {
  const space = await workspace(cluster);
  writeFileSync(join(space.local, 'words.sh'), '#!/bin/sh\ntr " " "\\n" | sed "s/.*/LongValueSum:&\t1/"\n');
  const args = ['-files', 'words.sh', '-mapper', 'words.sh', '-reducer', 'aggregate'];
  const paths = ['-input', space.input, '-output', space.output];
  await space.expectOutput(await space.start(['mapred', 'streaming', ...args, ...paths], space.local).ended);
  await space.expectNothingLeft();
});

test("a crashed task is retried, and a failing job shows the user's line", async () => {
  const [crashing, failing] = [await workspace(cluster), await workspace(cluster, {}, { a: 'poison\n' })];
  const [survived, failed] = await Promise.all([
    crashing.submit('trouble.ts', { 'trouble.m_000001_0': 'crash' }).ended,
    failing.submit('wordcount.ts', { 'mapreduce.map.maxattempts': 1 }).ended,
  ]);
  await crashing.expectOutput(survived);
  expect(counter(survived, 'Failed map tasks')).toBe(1);
  expect(failed.code).toBe(1);
  expect(failed.stderr).toContain('at check (check.ts:2:32)');
  await failing.expectNothingLeft({ outputs: [] });
});
