import { finished } from 'node:stream/promises';
import { describe, expect, test } from 'vitest';
import { readWhole, writeWhole } from '../../common/fs/whole-file.ts';
import { systemPlatform } from '../../common/platform/system-platform.ts';
import { eventually } from '../test-support/eventually.ts';
import { expectContents, ownMiniCluster, platformWithDiskHook } from '../test-support/fault-kit.ts';
import { blocksOf, fingerprint, flipByte, MIB, replicaFiles, sampleBytes } from '../test-support/files.ts';

const bytes = sampleBytes(3 * MIB + 123);

describe('a writer', () => {
  test.for([0, 1, 2])('carries on when node %i of three stops, and takes in a spare', async (place) => {
    const cluster = await ownMiniCluster({ dataNodes: 4 });
    const writer = await cluster.fs.create('/file', { replication: 3 });
    writer.write(bytes.subarray(0, 70_001));
    await writer.hflush();
    const [before] = await blocksOf(cluster.fs, '/file');
    writer.write(bytes.subarray(70_001));
    await cluster.stopDataNode(cluster.dataNode(before.hosts[place]));
    await writer.hflush();
    await finished(writer.end('!'));

    await eventually(async () => {
      const [after] = await blocksOf(cluster.fs, '/file');
      expect(after.generationStamp).toBeGreaterThan(before.generationStamp);
      expect(after.hosts).toHaveLength(3);
      expect(after.hosts).not.toContain(before.hosts[place]);
    });
    await expectContents(cluster.fs, '/file', Buffer.concat([bytes, Buffer.from('!')]));
  });

  test('closes a block whose node stops after the last data', async () => {
    const cluster = await ownMiniCluster();
    const writer = await cluster.fs.create('/file');
    writer.write(bytes);
    await writer.hflush();
    await cluster.stopDataNode(cluster.dataNodes[0]);
    await finished(writer.end());
    await expectContents(cluster.fs, '/file', bytes);
  });

  test('creates and appends while the NameNode still lists a stopped node', async () => {
    const cluster = await ownMiniCluster();
    await writeWhole(cluster.fs, '/old', bytes.subarray(0, 1000));
    await cluster.stopDataNode(cluster.dataNodes[1]);
    await writeWhole(cluster.fs, '/new', bytes, { blockSize: MIB });
    await finished((await cluster.fs.append('/old')).end(bytes.subarray(1000)));
    await expectContents(cluster.fs, '/new', bytes);
    await expectContents(cluster.fs, '/old', bytes);
  });

  test.for([
    ['write', 'fails', () => Promise.reject(Object.assign(new Error('disk full'), { code: 'ENOSPC' }))],
    ['sync', 'fails', () => Promise.reject(Object.assign(new Error('bad disk'), { code: 'EIO' }))],
    ['write', 'stalls', () => new Promise((resolve) => setTimeout(resolve, 2500))],
  ])('leaves out a node whose %s %s', async ([failing, , fault]) => {
    const cluster = await ownMiniCluster({ dataNodes: 1, settings: { 'dfs.client.socket-timeout': '1s' } });
    let isFaulty = false;
    await cluster.addDataNode(
      {},
      platformWithDiskHook((operation) => isFaulty && operation === failing && fault()),
    );
    await cluster.untilWritable();
    isFaulty = true;
    const fs = cluster.client({ 'tusker.node.name': 'user1.storm' });
    await writeWhole(fs, '/file', bytes);
    expect((await blocksOf(fs, '/file'))[0].hosts).toEqual(['user1.storm']);
    isFaulty = false;
    await expectContents(fs, '/file', bytes);
  });

  test('fails with the file and the cause when no node is left', async () => {
    const cluster = await ownMiniCluster({ dataNodes: 1 });
    const writer = await cluster.fs.create('/file');
    writer.write('first');
    await writer.hflush();
    await cluster.stopDataNode(cluster.dataNodes[0]);
    await expect(finished(writer.end('second'))).rejects.toThrow(
      /of \/file: no DataNode is left.*user1\.storm/,
    );
  });

  test('rides out a restart of the NameNode', async () => {
    const cluster = await ownMiniCluster();
    const writer = await cluster.fs.create('/file', { blockSize: MIB });
    writer.write(bytes.subarray(0, MIB + 5));
    await writer.hsync();
    await cluster.stopNameNode();
    const closing = finished(writer.end(bytes.subarray(MIB + 5)));
    await cluster.startNameNode();
    await closing;
    await expectContents(cluster.fs, '/file', bytes);
  });

  test('puts the first replica on its own node', async () => {
    const cluster = await ownMiniCluster({ dataNodes: 3 });
    await writeWhole(cluster.client({ 'tusker.node.name': 'user2.storm' }), '/file', bytes, {
      blockSize: MIB,
      replication: 1,
    });
    expect((await cluster.fs.blockLocations('/file')).map((block) => block.hosts)).toEqual(
      Array(4).fill(['user2.storm']),
    );
  });
});

describe('a reader', () => {
  test('prefers its own node, and moves to another when that one stops', async () => {
    const cluster = await ownMiniCluster();
    const large = sampleBytes(24 * MIB);
    await writeWhole(cluster.fs, '/file', large);
    await eventually(async () => expect((await blocksOf(cluster.fs, '/file'))[0].hosts).toHaveLength(2));
    const dialled = [];
    const connect = (address, limit) => (
      dialled.push(address.port),
      systemPlatform.network.connect(address, limit)
    );
    const platform = { ...systemPlatform, network: { ...systemPlatform.network, connect } };
    const ports = cluster.dataNodes.map((node) => node.daemon.ports.xferPort);

    const chunks = [];
    for await (const chunk of await cluster
      .client({ 'tusker.node.name': 'user2.storm' }, undefined, platform)
      .open('/file')) {
      if (chunks.push(chunk) === 1) await cluster.stopDataNode(cluster.dataNodes[1]);
    }
    expect(fingerprint(Buffer.concat(chunks))).toBe(fingerprint(large));
    expect(dialled.slice(1)).toEqual([ports[1], ports[0]]);
  });

  test('names the file and the block when every replica is damaged, and can still salvage it', async () => {
    const cluster = await ownMiniCluster();
    await writeWhole(cluster.fs, '/file', bytes);
    const [{ blockId }] = await blocksOf(cluster.fs, '/file');
    for (const node of cluster.dataNodes) flipByte(replicaFiles(node.dataDirectory, blockId).data, MIB);
    await expect(readWhole(cluster.fs, '/file')).rejects.toThrow(
      new RegExp(`blk_${blockId}_\\d+ file=/file.*Checksum error`),
    );
    const salvaged = Buffer.concat(
      await (await cluster.fs.open('/file', { verifyChecksum: false })).toArray(),
    );
    expect(salvaged.length).toBe(bytes.length);
  });

  test('never mixes in the bytes of a file that replaced its own', async () => {
    const cluster = await ownMiniCluster();
    await writeWhole(cluster.fs, '/file', bytes);
    const [{ blockId }] = await blocksOf(cluster.fs, '/file');
    const stream = await cluster.fs.open('/file');
    await writeWhole(cluster.fs, '/file', sampleBytes(bytes.length, 1), { overwrite: true });
    await eventually(() =>
      expect(cluster.dataNodes.filter((node) => replicaFiles(node.dataDirectory, blockId).data)).toEqual([]),
    );
    await expect(stream.toArray()).rejects.toThrow('/file was replaced or truncated');
  });
});

test('a new client reports a stopped cluster without retrying', async () => {
  const cluster = await ownMiniCluster({ dataNodes: 0 });
  await cluster.stopNameNode();
  const patient = cluster.client({ 'tusker.client.namenode.patience': '1h' });
  await expect(patient.status('/')).rejects.toThrow(
    /Cannot reach the NameNode at 127\.0\.0\.1:\d+.*Is the cluster running\?/,
  );
});
