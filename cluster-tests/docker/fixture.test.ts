import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { packageFile } from '../../services/common/package-files.ts';
import { ownCluster, startCluster, succeed } from '../support/cluster.ts';
import { docker } from './support/docker.ts';

const IN_CONTAINERS = { driver: 'containers', image: 'tusker:slim', workers: 1 };

test('a cluster of containers serves the host, runs jobs, and keeps its data through kills', async () => {
  const cluster = await ownCluster({ ...IN_CONTAINERS, settings: { 'dfs.replication': 1 } });
  await succeed(cluster.run(['hadoop', 'fs', '-put', '-', '/in'], { input: 'b a b\n' }));
  await cluster.kill('datanode');
  await cluster.restart('namenode');
  expect((await cluster.daemons()).map(({ role }) => role)).not.toContain('datanode');
  await cluster.start();

  await succeed(cluster.runOnMaster(['hadoop', 'fs', '-put', '-', '/more'], { input: 'c\n' }));
  await succeed(cluster.runOnMaster(['tusker', 'example', 'wordcount', '/{in,more}', '/out']));
  expect(await (await fetch(`${cluster.web}/webhdfs/v1/out/part-r-00000?op=OPEN`)).text()).toBe(
    'a\t1\nb\t2\nc\t1\n',
  );
});

test('a missing image and a daemon that cannot start are explained', async () => {
  await expect(startCluster({ ...IN_CONTAINERS, image: 'tusker:absent' })).rejects.toThrow('docker build');
  const settings = { 'dfs.heartbeat.interval': 'often' };
  await expect(startCluster({ ...IN_CONTAINERS, framework: 'none', settings })).rejects.toThrow('"often"');
});

test('containers, volumes and network go when the test process is killed', async () => {
  const script = `
    import { startCluster } from 'tusker/testing';
    const cluster = await startCluster(${JSON.stringify({ ...IN_CONTAINERS, framework: 'none' })});
    console.log((await cluster.daemons())[0].container);
    process.stdin.resume();`;
  const child = spawn(process.execPath, ['--input-type=module', '--eval', script], {
    cwd: packageFile(),
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const [container] = await once(createInterface(child.stdout), 'line');
  const filter = ['--quiet', '--filter', `label=tusker.cluster=${container.split('-')[1]}`];
  const left = () =>
    Promise.all(
      [
        ['ps', '--all'],
        ['volume', 'ls'],
        ['network', 'ls'],
      ].map((list) => succeed(docker([...list, ...filter]))),
    );
  expect(await left()).not.toContain('');
  child.kill('SIGKILL');
  await expect.poll(left, { timeout: 120_000, interval: 500 }).toEqual(['', '', '']);
});
