import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDirectory, succeed, useCluster } from '../../support/cluster.ts';
import { applicationCaches, jobContract } from './contract.ts';
import { counter, jobIdIn, workspace } from './harness.ts';

const cluster = useCluster({ framework: 'yarn' });

jobContract(cluster, 'yarn');

/** The one ApplicationMaster among the children of this cluster's NodeManagers. */
async function masterPid() {
  const workers = (await cluster.daemons())
    .filter(({ role }) => role === 'nodemanager')
    .map(({ pid }) => pid);
  const table = execFileSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'args='], { encoding: 'utf8' });
  const masters = [...table.matchAll(/^ *(\d+) +(\d+) .*runtime\.mjs master$/gm)];
  return Number(masters.find(([, , parent]) => workers.includes(Number(parent)))[1]);
}

const tidy = (space, outputs) =>
  space.expectNothingLeft({ outputs, workerDirectories: applicationCaches(cluster) });

test('a job survives kill -9 of its ApplicationMaster', async () => {
  const space = await workspace(cluster);
  const client = space.submit('trouble.ts', { 'mapreduce.job.reduces': 2, 'trouble.r_000001_0': 'wait' });
  await space.started('r_000001_0');
  process.kill(await masterPid(), 'SIGKILL');
  const result = await client.ended;
  await space.expectOutput(result);
  expect(space.attempts()).toContain('r_000001_1000');
  expect(counter(result, 'tasks')).toBe(5);
  await tidy(space);
});

test("yarn application -kill removes the job's files", async () => {
  const space = await workspace(cluster);
  const client = space.submit('trouble.ts', { 'trouble.r_000000': 'wait' });
  const { job } = await space.started('r_000000_0');
  await succeed(cluster.run(['yarn', 'application', '-kill', job.replace('job', 'application')]));
  const { code, stderr } = await client.ended;
  expect(code).toBe(1);
  expect(stderr).toContain('failed with state KILLED');
  await tidy(space, []);
});

test('a task that can never fit fails the job at once, and a misspelt key gets a hint', async () => {
  const space = await workspace(cluster);
  const { code, stderr } = await space.submit('wordcount.ts', {
    'mapreduce.map.memory.mb': 900_000,
    'mapreduce.job.reducs': 2,
  }).ended;
  expect(code).toBe(1);
  expect(stderr).toContain('can never fit');
  expect(stderr).toContain('Did you mean "mapreduce.job.reduces"?');
  await tidy(space, []);
});

test('with -fs local, the master finds what the client has staged in its home directory', async () => {
  const home = scratchDirectory();
  const space = await workspace({ ...cluster, env: { ...cluster.env, HOME: join(home, 'me') } });
  writeFileSync(join(home, 'in'), 'word word\n');
  const { code, stderr } = await space.start(['example', 'wordcount', '-fs', 'local', 'in', 'out'], home)
    .ended;
  expect(code, stderr).toBe(0);
  expect(readFileSync(join(home, 'out/part-r-00000'), 'utf8')).toBe('word\t2\n');
});

test('a job and the history ride out kill -9 of the ResourceManager', async () => {
  const earlier = await (await workspace(cluster)).submit('wordcount.ts').ended;
  const space = await workspace(cluster);
  const client = space.submit('trouble.ts', { 'trouble.m_000000': 'wait' });
  await space.started('m_000000_0');
  await cluster.kill('resourcemanager');
  await cluster.restart('resourcemanager');
  space.go();
  await space.expectOutput(await client.ended);
  expect((await space.mapred('-status', jobIdIn(earlier))).stdout).toMatch(
    /SUCCEEDED[^]*Map input records=4/,
  );
  await tidy(space);
});

test('a stopped ResourceManager, and a stopped cluster, are each reported in one line', async () => {
  const space = await workspace(cluster);
  for (const [role, name] of [
    ['resourcemanager', 'ResourceManager'],
    ['namenode', 'NameNode'],
  ]) {
    await cluster.kill(role);
    const { code, stderr } = await space.submit('wordcount.ts').ended;
    expect(code).toBe(1);
    expect(stderr).toMatch(new RegExp(`^Cannot reach the ${name} at \\S+: .*Is the cluster running\\?.*\n$`));
  }
});
