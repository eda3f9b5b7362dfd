import { mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { describe, expect, test } from 'vitest';
import { Configuration } from '../../common/config/configuration.ts';
import { writeWhole } from '../../common/fs/whole-file.ts';
import { eventually } from '../../hdfs/test-support/eventually.ts';
import { expectContents, ownMiniCluster } from '../../hdfs/test-support/fault-kit.ts';
import { blocksOf, flipByte, KIB, replicaFiles, sampleBytes } from '../../hdfs/test-support/files.ts';
import { runCommand } from '../fs-shell/test-support/run-command.ts';
import { command } from '../programs/hdfs.ts';

const QUICK = { 'dfs.heartbeat.interval': '100ms' };
const scratchFile = (name) => join(mkdtempSync(join(tmpdir(), 'tools-')), name);
const hdfsWith = (conf) => (line) => runCommand(command, conf, line.split(' '));

async function clusterWithFile(options = {}) {
  const cluster = await ownMiniCluster({ ...options, settings: { ...QUICK, ...options.settings } });
  const bytes = sampleBytes(3 * KIB);
  await writeWhole(cluster.fs, '/数据/a&b', bytes, { blockSize: KIB });
  return { cluster, bytes, hdfs: hdfsWith(cluster.conf) };
}

describe('dfsadmin', () => {
  test('shows racks from a table saved on Windows, and decommissions a node', async () => {
    const [racks, excluded] = [scratchFile('racks'), scratchFile('excluded')];
    writeFileSync(racks, '\ufeffuser1.storm /left\r\n\r\nuser2.storm /left # old\r\nuser3.storm /right\r\n');
    writeFileSync(excluded, '');
    const settings = { 'net.topology.table.file.name': racks, 'dfs.hosts.exclude': excluded };
    const { cluster, bytes, hdfs } = await clusterWithFile({ dataNodes: 3, settings });
    expect((await hdfs('dfsadmin -printTopology')).stdout).toMatch(
      /^Rack: \/left\n.*user1.*\n.*user2.*\n\nRack: \/right\n.*\(user3\.storm\) In Service\n\n$/,
    );

    writeFileSync(excluded, 'user3.storm\r\n');
    expect(await hdfs('dfsadmin -refreshNodes')).toMatchObject({ code: 0 });
    await eventually(async () =>
      expect((await hdfs('dfsadmin -report')).stdout).toContain(
        'Rack: /right\nDecommission Status : Decommissioned',
      ),
    );
    await cluster.stopDataNode(cluster.dataNodes[2]);
    expect((await hdfs('fsck / -files -blocks')).stdout.match(/Live_repl=2/g)).toHaveLength(3);
    await expectContents(cluster.fs, '/数据/a&b', bytes);
  });

  test('has the DataNodes scan and report, and lists open files', async () => {
    const { cluster, hdfs } = await clusterWithFile();
    const [node] = cluster.dataNodes;
    const [{ blockId }] = await blocksOf(cluster.fs, '/数据/a&b');
    flipByte(replicaFiles(node.dataDirectory, blockId).data, 1);
    expect((await hdfs('dfsadmin -scanBlocks')).stdout).toBe(
      'user1.storm: 3 replicas scanned, 1 damaged\nuser2.storm: 3 replicas scanned, 0 damaged\n',
    );
    expect(await hdfs(`dfsadmin -triggerBlockReport 127.0.0.1:${node.daemon.ports.ipcPort}`)).toMatchObject({
      code: 0,
    });
    await cluster.fs.create('/open');
    expect((await hdfs('dfsadmin -listOpenFiles')).stdout).toMatch(
      /\n127\.0\.0\.1\s+DFSClient_\S+\s+\/open\n$/,
    );
    expect(await hdfs('dfsadmin -allowSnapshot /')).toMatchObject({
      code: 255,
      stderr: 'allowSnapshot: Tusker does not support snapshots.\n',
    });
  });
});

test('fsck names a damaged file, salvages the rest of it, and deletes it', async () => {
  const { cluster, bytes, hdfs } = await clusterWithFile();
  expect(await hdfs('fsck /')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/'\/' is HEALTHY\n$/),
  });
  const { blockId } = (await blocksOf(cluster.fs, '/数据/a&b'))[1];
  for (const node of cluster.dataNodes) flipByte(replicaFiles(node.dataDirectory, blockId).data, 1);
  expect((await hdfs('dfs -cat /数据/a&b')).code).toBe(1);

  expect(await hdfs('fsck /')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('/数据/a&b: CORRUPT 1 blocks of total size 1024 B'),
  });
  expect((await hdfs('fsck / -list-corruptfileblocks')).stdout).toContain(`blk_${blockId}\t/数据/a&b\n`);
  expect((await hdfs(`fsck -blockId blk_${blockId}`)).stdout).toContain('No. of corrupted Replica: 2');
  expect((await hdfs('dfsadmin -report')).stdout).toContain('Missing blocks: 1\n');

  await hdfs('fsck /数据 -move -delete');
  await expectContents(cluster.fs, '/lost+found/数据/a&b/0', bytes.subarray(0, KIB));
  await expectContents(cluster.fs, '/lost+found/数据/a&b/1', bytes.subarray(2 * KIB));
  expect((await hdfs('fsck /')).code).toBe(0);
});

test('the balancer moves blocks to a new node, and refuses bad options', async () => {
  const { cluster, hdfs } = await clusterWithFile({
    dataNodes: 1,
    settings: { 'tusker.datanode.capacity': '64k', 'dfs.replication': 1 },
  });
  await writeWhole(cluster.fs, '/more', sampleBytes(40 * KIB), { blockSize: 4 * KIB });
  await eventually(async () => expect((await cluster.fs.spaceUsage()).used).toBeGreaterThan(43 * KIB));
  await cluster.addDataNode();
  await cluster.untilWritable();
  expect(await hdfs('balancer -threshold 10 -idleiterations 20')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('The cluster is balanced. Exiting...'),
  });
  expect((await blocksOf(cluster.fs, '/more')).flatMap(({ hosts }) => hosts)).toContain('user2.storm');
  expect((await hdfs('balancer -threshold 0')).code).toBe(251);
});

test('oiv and oev print what the NameNode stored, and say when a file is not theirs', async () => {
  const { cluster, hdfs } = await clusterWithFile();
  for (const line of ['-safemode enter', '-saveNamespace']) await hdfs(`dfsadmin ${line}`);
  const folder = join(cluster.directory, 'dfs/name/current');
  const [image, edits] = [/^fsimage_\d+$/, /^edits_\d/].map((pattern) =>
    join(
      folder,
      readdirSync(folder).findLast((name) => pattern.test(name)),
    ),
  );
  const xmlFrom = async (line) => new XMLParser().parse((await hdfs(line)).stdout, true);

  const { inode } = (await xmlFrom(`oiv -p XML -i ${image}`)).fsimage.INodeSection;
  expect(inode.map(({ name }) => name)).toEqual(['', '数据', 'a&b']);
  expect(inode[2].blocks.block[0]).toEqual({ id: 1073741825, genstamp: 1001, numBytes: KIB });
  expect((await hdfs(`oiv -p Delimited -delimiter , -i ${image}`)).stdout).toMatch(
    /\n\/数据\/a&b,2,.*,1024,3,3072,0,0,-rw-r--r--,/,
  );
  expect((await hdfs(`oiv -p FileDistribution -i ${image}`)).stdout).toContain('totalSpace = 6144\n');

  const records = (await xmlFrom(`oev -i ${edits}`)).EDITS.RECORD;
  expect(records.at(-1)).toMatchObject({
    OPCODE: 'OP_CLOSE',
    DATA: { TXID: records.length, PATH: '/数据/a&b' },
  });
  expect((await hdfs(`oev -p stats -i ${edits}`)).stdout).toMatch(/OP_ADD_BLOCK +: 3\n/);

  await expect(hdfs(`oiv -i ${edits}`)).rejects.toThrow('is not a readable Tusker fsimage');
  await expect(hdfs(`oev -i ${image}`)).rejects.toThrow('is not a segment');
  await expect(hdfs(`oiv -i ${image} -o ${image}`)).rejects.toThrow('would be overwritten');
});

test.for([
  ['-confKey dfs.blocksize', 0, '134217728\n'],
  ['-confKey fs.default.name', 0, 'hdfs://cj:9000\n'],
  ['-confKey dfs.namenode.name.dir', 0, '/data/dfs/name\n'],
  ['-confKey dfs.datanode.data.dir', 0, '/data/dfs/data\n'],
  ['-confKey fs.checkpoint.size', 0, '67108864\n'],
  ['-confKey no.such.key', 255, ''],
  ['-namenodes', 0, 'cj\n'],
  ['-nnRpcAddresses', 0, 'cj:9000\n'],
])('getconf %s', async ([line, code, stdout]) => {
  const hdfs = hdfsWith(new Configuration({ 'fs.defaultFS': 'hdfs://cj:9000', 'hadoop.tmp.dir': '/data' }));
  expect(await hdfs(`getconf ${line}`)).toMatchObject({ code, stdout });
});

test('namenode -format formats once, and again only when told twice', async () => {
  const hdfs = hdfsWith(
    new Configuration({ 'fs.defaultFS': 'hdfs://127.0.0.1:0', 'hadoop.tmp.dir': scratchFile('data') }),
  );
  const formatted = { code: 0, stdout: expect.stringContaining('has been successfully formatted') };
  expect(await hdfs('namenode -format')).toMatchObject(formatted);
  await expect(hdfs('namenode -format -force')).rejects.toThrow(
    'is already formatted, and was left as it is',
  );
  expect(await hdfs('namenode -format -D dfs.reformat.disabled=false -force')).toMatchObject(formatted);
});
