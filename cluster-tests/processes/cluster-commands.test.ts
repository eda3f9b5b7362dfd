import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { hasEnded } from '../../services/cluster/processes/process-table.ts';
import { runCommand, scratchDirectory, succeed, tusker } from '../support/cluster.ts';

const SMALL = ['--ports', 'random', '--workers', '1', '--framework', 'none'];

function clusterDirectory() {
  const dir = join(scratchDirectory(), "a student's cluster");
  const cluster = (...args) => tusker(['cluster', ...args, '--dir', dir]);
  onTestFinished(async () => void (await cluster('reset')));
  const status = async () => JSON.parse((await cluster('status', '--json')).stdout);
  const shell = async (script) => {
    const exports = await succeed(tusker(['env', '--dir', dir]));
    return runCommand(['bash', '-ec', `${exports}\n${script}`]);
  };
  return { dir, cluster, status, shell };
}

function expectOneLine({ code, stderr }, pattern) {
  expect(stderr.trimEnd().split('\n')).toEqual([expect.stringMatching(pattern)]);
  expect(code).not.toBe(0);
}

test('a cluster is writable once started, and keeps its data, settings and address through a stop', async () => {
  const { dir, cluster, status, shell } = clusterDirectory();
  await succeed(cluster('start', '--ports', 'random', '--framework', 'none', '-D', 'dfs.block.size=1m'));
  await succeed(shell('echo kept | hadoop fs -put - /note'));
  const before = await status();
  const dataNodes = before.daemons.filter(({ role }) => role === 'datanode');
  expect(dataNodes.map(({ host }) => host)).toEqual(['user1.storm', 'user2.storm']);
  for (const { dataDir } of dataNodes) {
    expect(readdirSync(dataDir, { recursive: true }).join()).toMatch(/blk_\d+/);
  }

  await succeed(cluster('stop'));
  expect(before.daemons.every(({ pid }) => hasEnded(pid))).toBe(true);
  expectOneLine(await cluster('status'), /stopped.*tusker cluster start/);
  expectOneLine(await shell('hadoop fs -ls /'), /NameNode/);

  const site = join(dir, 'etc/hadoop/hdfs-site.xml');
  writeFileSync(
    site,
    readFileSync(site, 'utf8').replace('<value>2</value>', '<value>1</value><!-- mine -->'),
  );
  await succeed(cluster('start'));
  expect((await status()).hdfs).toBe(before.hdfs);
  const script = "hadoop fs -cat /note; echo new | hadoop fs -put - /new; hadoop fs -stat '%o %r' /new";
  expect(await succeed(shell(script))).toBe('kept\n1048576 1\n');
  expect(readFileSync(site, 'utf8')).toContain('<!-- mine -->');
});

test('starting twice at once gives one cluster, which takes more workers but no other change', async () => {
  const { cluster, status, shell } = clusterDirectory();
  await Promise.all([succeed(cluster('start', ...SMALL)), succeed(cluster('start', ...SMALL))]);
  const { daemons } = await status();
  expect(daemons.map(({ role }) => role)).toEqual(['namenode', 'secondarynamenode', 'datanode']);

  expectOneLine(await cluster('start', '-D', 'dfs.replication=3'), /running with other options/);
  await succeed(cluster('start', '--workers', '2'));
  expect((await status()).daemons.slice(0, 3)).toEqual(daemons);

  const output = await succeed(shell('hadoop-daemon.sh stop datanode user1; start-dfs.sh; jps'));
  expect(output).toContain('user1.storm: stopping datanode\nuser1.storm: starting datanode\n');
  expect(output).toContain(`${daemons[0].pid} NameNode\n`);
});

test('a taken port is named, and nothing is left running', async () => {
  const { cluster, status } = clusterDirectory();
  const other = createServer();
  await new Promise((resolve) => other.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void other.close());
  const { port } = other.address();
  const result = await cluster('start', ...SMALL, '-D', `fs.defaultFS=hdfs://127.0.0.1:${port}`);
  expectOneLine(result, new RegExp(`NameNode on cj.storm needs port ${port}.*--ports random`));
  expect((await status()).daemons).toEqual([]);
});

test('a daemon that cannot start is reported with its cause, and the others are stopped', async () => {
  const { cluster, status } = clusterDirectory();
  const result = await cluster('start', ...SMALL, '-D', 'dfs.heartbeat.interval=often');
  expectOneLine(result, /cannot start: .*"often" for dfs.heartbeat.interval/);
  expect((await status()).daemons).toEqual([]);
});

test('reset erases only what Tusker made, and a foreign directory is refused', async () => {
  const { dir, cluster } = clusterDirectory();
  await succeed(cluster('start', ...SMALL));
  writeFileSync(join(dir, 'essay.txt'), 'mine');
  await succeed(cluster('reset'));
  expect(readdirSync(dir)).toEqual(['essay.txt']);

  writeFileSync(join(dir, 'bin'), 'mine');
  expectOneLine(await cluster('start', ...SMALL), /already holds "bin"/);
  expectOneLine(await cluster('reset'), /no cluster in/);
  expect(readdirSync(dir).sort()).toEqual(['bin', 'essay.txt']);
});

test('stop still ends the daemons of a directory that was deleted under them', async () => {
  const { dir, cluster } = clusterDirectory();
  const { daemons } = JSON.parse(await succeed(cluster('start', ...SMALL, '--json')));
  rmSync(dir, { recursive: true });
  await succeed(cluster('stop'));
  expect(daemons.every(({ pid }) => hasEnded(pid))).toBe(true);
});

test('a cluster is erased when its owner ends, but an existing one takes no owner', async () => {
  const { dir, cluster } = clusterDirectory();
  const owner = spawn('cat');
  const { daemons } = JSON.parse(
    await succeed(cluster('start', ...SMALL, '--json', '--owner', `${owner.pid}`)),
  );
  expectOneLine(await cluster('start', '--owner', `${owner.pid}`), /would erase/);
  owner.kill('SIGKILL');
  await expect.poll(() => existsSync(dir), { timeout: 60_000 }).toBe(false);
  expect(daemons.every(({ pid }) => hasEnded(pid))).toBe(true);
});

test('without --dir and HADOOP_CONF_DIR, every command means the default cluster', async () => {
  const options = { env: { HOME: scratchDirectory(), HADOOP_HOME: '', HADOOP_CONF_DIR: '' } };
  onTestFinished(async () => void (await tusker(['cluster', 'reset'], options)));
  const { stderr } = await tusker(['cluster', 'start', ...SMALL, '-D', 'dfs.replicaton=1'], options);
  expect(stderr).toBe('Unknown setting "dfs.replicaton". Did you mean "dfs.replication"?\n');
  expect(existsSync(join(options.env.HOME, '.tusker/cluster/logs'))).toBe(true);
  expect(await succeed(tusker(['hdfs', 'dfsadmin', '-report'], options))).toContain('Live datanodes (1)');
});

test('a start names the faults that are still in force', async () => {
  const { cluster, shell } = clusterDirectory();
  await succeed(cluster('start', ...SMALL));
  await succeed(shell('tusker chaos slow user1 1'));
  await succeed(cluster('stop'));
  expect((await cluster('start')).stderr).toBe(
    'Until `tusker chaos heal`: user1.storm sends everything 1 ms late\n',
  );
});
