import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { eventually } from '../../services/hdfs/test-support/eventually.ts';
import { ownCluster, succeed } from '../support/cluster.ts';

const hdfsOf =
  (cluster, ...options) =>
  (line, input = '') => {
    const [tool, ...args] = line.split(' ');
    return cluster.run(['hdfs', tool, ...options, ...args], { input });
  };

test("a lost name directory is restored from the SecondaryNameNode's checkpoint", async () => {
  const cluster = await ownCluster({
    framework: 'none',
    workers: 1,
    settings: { 'fs.checkpoint.period': '200ms' },
  });
  const hdfs = hdfsOf(cluster);
  const { dataDir: nameDirectory } = (await cluster.daemons()).find(({ role }) => role === 'namenode');
  const newestImage = () =>
    readdirSync(join(nameDirectory, 'current')).findLast((name) => /^fsimage_\d+$/.test(name));
  await succeed(hdfs('dfs -put - /saved', 'in the checkpoint'));
  await eventually(async () =>
    expect(await succeed(hdfs(`oiv -p Delimited -i ${nameDirectory}/current/${newestImage()}`))).toContain(
      '\n/saved\t',
    ),
  );
  await cluster.kill('secondarynamenode');
  await succeed(hdfs('dfs -put - /unsaved', 'after the checkpoint'));
  await cluster.kill('namenode');
  rmSync(nameDirectory, { recursive: true });
  await expect(cluster.restart('namenode')).rejects.toThrow('hdfs namenode -importCheckpoint');

  const namenode = spawn('hdfs', ['namenode', '-importCheckpoint'], {
    env: { ...process.env, ...cluster.env },
    stdio: 'ignore',
  });
  const ended = once(namenode, 'exit');
  onTestFinished(() => (namenode.kill(), ended));
  await eventually(async () => expect((await hdfs('dfs -mkdir /new')).stderr).toContain('forceExit'));
  expect(await succeed(hdfs('dfs -cat /saved'))).toBe('in the checkpoint');
  expect(await succeed(hdfs('dfsadmin -safemode forceExit'))).toBe('Safe mode is OFF\n');
  await succeed(hdfs('dfs -put - /new', 'written again'));
  expect(await succeed(hdfs('dfs -cat /*'))).toBe('written againin the checkpoint');
});

test('a mount table joins two NameNodes that share a DataNode', async () => {
  const cluster = await ownCluster({ framework: 'none', workers: 1, nameNodes: 2 });
  const [first, second] = cluster.nameNodes;
  const links = Object.entries({ home: `${first}/homes`, logs: `${second}/logs` });
  const options = links.map(([name, target]) => `-Dfs.viewfs.mounttable.lab.link./${name}=${target}`);
  const view = hdfsOf(cluster, '-fs', 'viewfs://lab', ...options);
  await succeed(view('dfs -put - /home/note', 'shared'));
  await succeed(view('dfs -mkdir -p /logs/today'));
  await succeed(view('dfs -cp /home/note /logs/today'));

  expect(await succeed(view('dfs -ls -C -R /'))).toBe(
    '/home\n/home/note\n/logs\n/logs/today\n/logs/today/note\n',
  );
  expect(await succeed(hdfsOf(cluster)(`dfs -cat ${first}/homes/note ${second}/logs/today/note`))).toBe(
    'sharedshared',
  );
  expect((await view('dfs -mv /home/note /logs')).stderr).toMatch(/across mount points/i);
  expect(await succeed(view('fsck /logs'))).toContain('Total files:\t1');
  const { dataDir } = (await cluster.daemons()).find(({ role }) => role === 'datanode');
  expect(readdirSync(join(dataDir, 'current')).filter((name) => name.startsWith('BP-'))).toHaveLength(2);
});
