import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { readWhole } from '../../../services/common/fs/whole-file.ts';
import { systemPlatform } from '../../../services/common/platform/system-platform.ts';
import { currentUser } from '../../../services/common/user.ts';
import { DistributedFileSystem } from '../../../services/hdfs/client/distributed-file-system.ts';
import { eventually } from '../../../services/hdfs/test-support/eventually.ts';
import {
  blocksOf,
  fingerprint,
  flipByte,
  MIB,
  replicaFiles,
  sampleBytes,
} from '../../../services/hdfs/test-support/files.ts';
import { useCluster } from '../../support/cluster.ts';
import { compileJava, converseWithJava, stockShell } from '../support/java.ts';
import { scratchDirectory } from '../support/programs.ts';

const bytes = sampleBytes(12 * MIB + 345);
const cluster = useCluster({ framework: 'none', workers: 3 });
const killed = [];
let source, classes, java, fs;

const connect = (settings = {}) =>
  new DistributedFileSystem(new URL(cluster.hdfs).host, {
    conf: cluster.conf.with(settings),
    platform: systemPlatform,
    user: currentUser(),
  });

beforeAll(async () => {
  source = join(scratchDirectory(), 'source');
  writeFileSync(source, bytes);
  classes = await compileJava(
    ...['StockClient', 'NameNodeLoad'].map((name) => join(import.meta.dirname, `java/${name}.java`)),
  );
  fs = connect();
  java = converseWithJava('StockClient', [cluster.hdfs, source], { classpath: [classes] });
});
afterEach(async () => {
  if (killed.length === 0) return;
  await cluster.restart('datanode', killed.pop());
  await eventually(async () => expect(await liveNodes()).toHaveLength(3));
});
afterAll(() => Promise.all([java.stop(), fs.close()]));

const liveNodes = async () =>
  (await fs.namenode.getDatanodeReport({ type: 'LIVE' })).nodes.map((node) => node.id);
const dataDirectoryOf = async (host) =>
  (await cluster.daemons()).find((each) => each.role === 'datanode' && each.host === host).dataDir;
const expectJavaToRead = async (path, length = bytes.length) =>
  expect(await java.ask(`read ${path}`)).toBe(fingerprint(bytes.subarray(0, length)));

async function tell(...commands) {
  for (const command of commands) expect(await java.ask(command), command).toBe('ok');
}

async function kill(host) {
  killed.push(host);
  await cluster.kill('datanode', host);
}

test('FsShell puts, lists and gets a file of several blocks', async () => {
  const copy = join(scratchDirectory(), 'copy');
  await stockShell(cluster.hdfs, ['-D', 'dfs.blocksize=4m', '-put', source, '/shell']);
  expect((await stockShell(cluster.hdfs, ['-ls', '/shell'])).stdout).toMatch(
    new RegExp(`^-rw-r--r-- .* ${bytes.length} .* /shell\n`),
  );
  await stockShell(cluster.hdfs, ['-get', '/shell', copy]);
  expect(await blocksOf(fs, '/shell')).toHaveLength(4);
  expect(fingerprint(readFileSync(copy))).toBe(fingerprint(bytes));
});

test('each hflush and hsync is visible to another client', async () => {
  await tell(`create /flushed 2 ${MIB}`);
  for (const [step, length] of [1, 100, 512, 900, 70_000, MIB, MIB + 3].entries()) {
    await tell(`writeTo /flushed ${length}`, `${step % 2 === 0 ? 'hflush' : 'hsync'} /flushed`);
    await expectJavaToRead('/flushed', length);
  }
  await tell('close /flushed');
});

test('appends continue a chunk, a block and a file', async () => {
  await tell(`create /appended 2 ${MIB}`, 'close /appended');
  for (const length of [10, 20, 1000, MIB, MIB + 700]) {
    await tell('append /appended', `writeTo /appended ${length - 5}`, 'hflush /appended');
    await tell(`writeTo /appended ${length}`, 'close /appended', 'append /appended', 'close /appended');
    await expectJavaToRead('/appended', length);
  }
});

test('a lease recovery keeps what was flushed, and shuts the writer out', async () => {
  await tell(`create /leased 2 ${MIB}`, 'writeTo /leased 70001', 'hflush /leased');
  await java.ask('recoverLease /leased');
  await eventually(async () => expect(await java.ask('isClosed /leased')).toBe('true'));
  await tell('writeTo /leased 70100');
  expect(await java.ask('hflush /leased')).toMatch(/^failed/);
  await expectJavaToRead('/leased', 70_001);
});

test.for(['MD5MD5CRC', 'COMPOSITE_CRC'])(
  '%s checksums of files and prefixes agree with our own client',
  async (mode) => {
    const [whole, prefix] = [`/${mode}-whole`, `/${mode}-prefix`];
    await tell(`create ${whole} 2 ${MIB}`, `writeTo ${whole} ${3 * MIB}`, `close ${whole}`);
    await tell(`create ${prefix} 2 ${MIB}`, `writeTo ${prefix} ${2 * MIB + 777}`, `close ${prefix}`);
    const ours = connect({ 'dfs.checksum.combine.mode': mode });
    const { algorithm, bytes: sum } = await ours.checksum(prefix);
    await ours.close();
    expect(await java.ask(`checksum ${prefix} ${mode}`)).toBe(`${algorithm} ${sum.toString('hex')}`);
    expect(await java.ask(`checksum ${whole} ${mode} ${2 * MIB + 777}`)).toBe(
      `${algorithm} ${sum.toString('hex')}`,
    );
  },
);

test('a flipped byte is never served, and is repaired', async () => {
  await tell(`create /flipped 2 ${16 * MIB}`, `writeTo /flipped ${bytes.length}`, 'close /flipped');
  const [{ blockId, hosts }] = await blocksOf(fs, '/flipped');
  const directories = await Promise.all(['user1.storm', 'user2.storm', 'user3.storm'].map(dataDirectoryOf));
  flipByte(replicaFiles(await dataDirectoryOf(hosts[0]), blockId).data, 5 * MIB);
  const wrongReads = [];
  await eventually(async () => {
    const read = await java.ask('read /flipped');
    if (read !== fingerprint(bytes)) wrongReads.push(read);
    const replicas = directories.flatMap((directory) => replicaFiles(directory, blockId).data ?? []);
    expect(replicas.map((path) => fingerprint(readFileSync(path)))).toEqual([
      fingerprint(bytes),
      fingerprint(bytes),
    ]);
  });
  expect(wrongReads).toEqual([]);
});

test.for([
  [1, 2],
  [2, 2],
  [1, 3],
  [2, 3],
  [3, 3],
])('a writer carries on when node %i of its %i is killed', async ([place, replication]) => {
  const path = `/killed-${replication}-${place}`;
  await tell(`create ${path} ${replication} ${8 * MIB}`, `writeTo ${path} ${MIB}`);
  const uuid = await eventually(async () => {
    const uuids = (await java.ask(`pipeline ${path}`)).split(' ');
    expect(uuids).toHaveLength(replication);
    return uuids[place - 1];
  });
  await kill((await liveNodes()).find((id) => id.datanodeUuid === uuid).nodeName);
  await tell(`writeTo ${path} ${bytes.length}`, `close ${path}`);
  await expectJavaToRead(path);
});

test("a killed DataNode's blocks are whole again within 30 s", async () => {
  await tell(`create /healed 2 ${MIB}`, `writeTo /healed ${bytes.length}`, 'close /healed');
  const [victim] = (await blocksOf(fs, '/healed'))[0].hosts;
  await kill(victim);
  const isWhole = async () => {
    const survivors = (await blocksOf(fs, '/healed')).map(
      ({ hosts }) => hosts.filter((host) => host !== victim).length,
    );
    expect(survivors).toEqual(Array(13).fill(2));
  };
  await eventually(isWhole, systemPlatform.clock, 30_000);
  await expectJavaToRead('/healed');
});

test('a NameNode killed under load comes back with every acknowledged change', async () => {
  /** A directory after each of the load's steps. */
  const states = [undefined, 'spare/', 'draft:644 spare/', 'file:644 spare/', 'file:600 spare/', 'file:600'];
  const describe = ({ path, isDirectory, permission }) =>
    basename(path) + (isDirectory ? '/' : `:${permission.toString(8)}`);
  const load = converseWithJava('NameNodeLoad', [cluster.hdfs, '/load'], { classpath: [classes] });
  async function untilFiftyMore() {
    const target = Number(await load.ask('count')) + 50;
    await eventually(
      async () => expect(Number(await load.ask('count'))).toBeGreaterThan(target),
      undefined,
      90_000,
    );
  }
  onTestFinished(() => load.stop());
  for (let kills = 0; kills < 3; kills++) {
    await untilFiftyMore();
    await cluster.kill('namenode');
    await cluster.restart('namenode');
  }
  await untilFiftyMore();

  const outcomes = (await load.ask('stop')).split(',').map((pair) => pair.split('='));
  for (const [name, count] of outcomes) {
    const steps = Number(count);
    const entries = (await fs.status(`/load/${name}`)) && (await fs.list(`/load/${name}`));
    // The step that got no answer may have been made.
    expect(states.slice(steps, steps + 2), name).toContain(entries?.map(describe).join(' '));
    if (steps >= 2) expect(String(await readWhole(fs, entries[0].path))).toBe(name);
  }
  expect(outcomes.filter(([, count]) => count === '5').length).toBeGreaterThan(100);
});
