import { appendFileSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { finished } from 'node:stream/promises';
import { describe, expect, test } from 'vitest';
import { writeWhole } from '../../common/fs/whole-file.ts';
import { systemPlatform } from '../../common/platform/system-platform.ts';
import { eventually } from '../test-support/eventually.ts';
import {
  expectContents,
  ownMiniCluster,
  platformWithDiskHook,
  recoverLease,
} from '../test-support/fault-kit.ts';
import { blocksOf, fingerprint, flipByte, KIB, replicaFiles, sampleBytes } from '../test-support/files.ts';
import { agreedLength } from './block-recovery.ts';

const bytes = sampleBytes(700 * KIB + 100);

async function clusterWithFile(options) {
  const cluster = await ownMiniCluster(options);
  await writeWhole(cluster.fs, '/file', bytes);
  const [block] = await blocksOf(cluster.fs, '/file');
  const [node] = cluster.dataNodes;
  return { cluster, node, block, files: () => replicaFiles(node.dataDirectory, block.blockId) };
}

async function clusterWithOpenFile(options) {
  const cluster = await ownMiniCluster(options);
  const writer = await cluster.client().create('/open');
  writer.write(bytes);
  await writer.hflush();
  const [{ blockId }] = await blocksOf(cluster.fs, '/open');
  return { cluster, writer, filesOn: (node) => replicaFiles(node.dataDirectory, blockId) };
}

test("keeps a replica in Hadoop's files", async () => {
  const { block, files } = await clusterWithFile({ dataNodes: 1 });
  expect(files().meta).toMatch(
    `/finalized/subdir0/subdir0/blk_${block.blockId}_${block.generationStamp}.meta`,
  );
  expect(fingerprint(readFileSync(files().data))).toBe(fingerprint(bytes));
  const meta = readFileSync(files().meta);
  expect(meta.toString('hex', 0, 7)).toBe('00010200000200');
  expect(meta.length).toBe(7 + 4 * Math.ceil(bytes.length / 512));
});

describe('a damaged replica', () => {
  const damages = {
    'a flipped byte': ({ data }) => flipByte(data, 600 * KIB),
    'a flipped checksum': ({ meta }) => flipByte(meta, 100),
    'a cut block file': ({ data }) => truncateSync(data, 1000),
    'a missing block file': ({ data }) => rmSync(data),
    'an empty meta file': ({ meta }) => truncateSync(meta, 0),
  };
  const repaired = (files, meta) =>
    eventually(() => {
      expect(fingerprint(readFileSync(files().data))).toBe(fingerprint(bytes));
      expect(fingerprint(readFileSync(files().meta))).toBe(fingerprint(meta));
    });

  test.for(Object.keys(damages))('with %s is not served, and is replaced', async (damage) => {
    const { cluster, node, files } = await clusterWithFile();
    await eventually(async () => expect((await blocksOf(cluster.fs, '/file'))[0].hosts).toHaveLength(2));
    const meta = readFileSync(files().meta);
    damages[damage](files());
    await expectContents(cluster.client({ 'tusker.node.name': node.name }), '/file', bytes);
    await repaired(files, meta);
  });

  test('that nobody reads is found by the scanner', async () => {
    const settings = {
      'dfs.datanode.scan.period.hours': '50ms',
      'dfs.block.scanner.volume.bytes.per.second': '1g',
    };
    const { files } = await clusterWithFile({ settings });
    const meta = readFileSync(files().meta);
    flipByte(files().data, 5);
    await repaired(files, meta);
  });

  test('that lost its meta file does not keep the node from starting', async () => {
    const { cluster, node, files } = await clusterWithFile();
    const meta = readFileSync(files().meta);
    await cluster.stopDataNode(node);
    rmSync(files().meta);
    await cluster.startDataNode(node);
    await repaired(files, meta);
  });

  test('is left out of an append', async () => {
    const { cluster, node, files } = await clusterWithFile();
    await eventually(async () => expect((await blocksOf(cluster.fs, '/file'))[0].hosts).toHaveLength(2));
    flipByte(files().data, bytes.length - 1);
    await finished((await cluster.fs.append('/file')).end('more'));
    const whole = Buffer.concat([bytes, Buffer.from('more')]);
    await expectContents(cluster.client({ 'tusker.node.name': node.name }), '/file', whole);
  });
});

describe('block recovery', () => {
  test('takes the longest intact replica', () => {
    const replica = (claimedLength, validLength = claimedLength) => ({ claimedLength, validLength });
    expect(agreedLength([replica(100, 300), replica(200, 200)])).toBe(200);
    expect(agreedLength([replica(900, 10), replica(200)])).toBe(200);
    expect(agreedLength([replica(900, 10)])).toBeUndefined();
    expect(agreedLength([])).toBe(0);
  });

  test('does not shrink a file to a replica that was cut short', async () => {
    const { cluster, filesOn } = await clusterWithOpenFile();
    truncateSync(filesOn(cluster.dataNodes[0]).data, 1000);
    await recoverLease(cluster, '/open');
    await expectContents(cluster.fs, '/open', bytes);
  });

  test('keeps the flushed bytes of a node that stopped between writing data and its checksum', async () => {
    const { cluster, writer, filesOn } = await clusterWithOpenFile({ dataNodes: 1 });
    const [node] = cluster.dataNodes;
    writer.destroy();
    await cluster.stopDataNode(node);
    appendFileSync(filesOn(node).data, sampleBytes(2000, 9));
    await cluster.startDataNode(node);
    await expectContents(cluster.fs, '/open', bytes);
    await recoverLease(cluster, '/open');
    expect((await cluster.fs.status('/open')).length).toBe(bytes.length);
    await expectContents(cluster.fs, '/open', bytes);
  });
});

test('a replica whose move could be neither finished nor undone leaves no file behind', async () => {
  const cluster = await ownMiniCluster({ dataNodes: 1 });
  let renames = 0;
  const rename = (from, to) =>
    from.includes('blk_') && [2, 3].includes(++renames)
      ? Promise.reject(new Error('EIO'))
      : systemPlatform.disk.rename(from, to);
  const node = await cluster.addDataNode({}, { ...systemPlatform, disk: { ...systemPlatform.disk, rename } });
  await eventually(async () =>
    expect((await cluster.fs.namenode.getDatanodeReport({ type: 'LIVE' })).nodes).toHaveLength(2),
  );
  await writeWhole(cluster.fs, '/file', bytes, { replication: 2 });
  const [{ blockId, generationStamp }] = await blocksOf(cluster.fs, '/file');
  expect(renames).toBeGreaterThanOrEqual(3);
  await eventually(() =>
    expect(replicaFiles(node.dataDirectory, blockId).meta).toMatch(`_${generationStamp}.meta`),
  );
});

describe('syncs', () => {
  test('put data, checksums and, before a checksum replaces a durable one, its data on disk', async () => {
    const cluster = await ownMiniCluster({ dataNodes: 0 });
    const steps = [];
    const note = (operation, path) =>
      path.includes('blk_') && steps.push(`${operation} ${path.endsWith('.meta') ? 'meta' : 'data'}`);
    await cluster.addDataNode({}, platformWithDiskHook(note));
    await cluster.untilWritable();
    const writer = await cluster.fs.create('/file');
    writer.write('one');
    await writer.hsync();
    expect(steps.splice(0)).toEqual(['write data', 'write meta', 'sync data', 'sync meta']);
    writer.write('two');
    await writer.hflush();
    expect(steps.splice(0)).toEqual(['write data', 'sync data', 'write meta']);
    await finished(writer.end());
    expect(steps.slice(-2)).toEqual(['sync data', 'sync meta']);
  });
});

describe('a starting DataNode', () => {
  test('completes a finalization that a crash interrupted', async () => {
    const { cluster, node, files } = await clusterWithFile({ dataNodes: 1 });
    await cluster.stopDataNode(node);
    const { data } = files();
    renameSync(data, join(data, '../../../../rbw', basename(data)));
    await cluster.startDataNode(node);
    expect(files().data).toBe(data);
    await expectContents(cluster.fs, '/file', bytes);
  });

  test('sets aside blocks that the NameNode does not know, and deletes them later', async () => {
    const { cluster, node, files } = await clusterWithFile({ dataNodes: 1 });
    await cluster.stopDataNode(node);
    const unknown = 1_073_750_000;
    writeFileSync(join(files().data, `../blk_${unknown}`), bytes);
    writeFileSync(join(files().data, `../blk_${unknown}_1001.meta`), readFileSync(files().meta));
    await cluster.startDataNode(node);
    await eventually(() => expect(replicaFiles(node.dataDirectory, unknown).data).toContain('/quarantine/'));

    await cluster.stopDataNode(node);
    node.settings['tusker.datanode.quarantine.period'] = '1ms';
    await cluster.startDataNode(node);
    await eventually(() => expect(replicaFiles(node.dataDirectory, unknown)).toEqual({}));
  });

  test('refuses a reformatted NameNode, says what to do, and deletes nothing', async () => {
    const { cluster, node, files } = await clusterWithFile({ dataNodes: 1 });
    await cluster.stopDataNode(node);
    await cluster.stopNameNode();
    rmSync(join(cluster.directory, 'dfs/name'), { recursive: true });
    await cluster.startNameNode();
    await expect(cluster.startDataNode(node)).rejects.toThrow(
      /Incompatible clusterIDs.*To start empty, delete .*user1\.storm/,
    );
    expect(files().data).toContain('/finalized/');
  });

  test('refuses a directory that another one is using', async () => {
    const cluster = await ownMiniCluster({ dataNodes: 1 });
    const shared = { 'dfs.datanode.data.dir': cluster.dataNodes[0].dataDirectory };
    await expect(cluster.addDataNode(shared)).rejects.toThrow('Cannot lock storage');
  });

  test('spreads blocks over its directories, and finds them all again', async () => {
    const cluster = await ownMiniCluster({ dataNodes: 0 });
    const directories = ['one', 'two'].map((name) => join(cluster.directory, name));
    const node = await cluster.addDataNode({
      'dfs.datanode.data.dir': `[DISK]file://${directories[0]}, ${directories[1]}`,
    });
    await cluster.untilWritable();
    await writeWhole(cluster.fs, '/file', bytes, { blockSize: 200 * KIB });
    const blocks = await blocksOf(cluster.fs, '/file');
    expect(
      directories.map(
        (directory) => blocks.filter(({ blockId }) => replicaFiles(directory, blockId).data).length,
      ),
    ).toEqual([2, 2]);
    await cluster.stopDataNode(node);
    await cluster.startDataNode(node);
    await expectContents(cluster.fs, '/file', bytes);
  });

  test('goes on without an unusable directory only if that is tolerated', async () => {
    const cluster = await ownMiniCluster({ dataNodes: 0 });
    const [broken, sound] = ['broken', 'sound'].map((name) => join(cluster.directory, name));
    writeFileSync(broken, '');
    const settings = { 'dfs.datanode.data.dir': `${broken},${sound}` };
    await expect(cluster.addDataNode(settings)).rejects.toThrow(broken);
    await cluster.addDataNode({ ...settings, 'dfs.datanode.failed.volumes.tolerated': 1 });
    await cluster.untilWritable();
    await writeWhole(cluster.fs, '/file', bytes);
    await expectContents(cluster.fs, '/file', bytes);
  });

  test('offers none of the reserved space', async () => {
    const cluster = await ownMiniCluster({ dataNodes: 1, settings: { 'dfs.datanode.du.reserved': '1p' } });
    expect(await cluster.fs.spaceUsage()).toMatchObject({ remaining: 0 });
    await expect(writeWhole(cluster.fs, '/file', bytes)).rejects.toThrow('/file');
  });
});
