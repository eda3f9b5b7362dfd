import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeWhole } from '../../common/fs/whole-file.ts';
import { systemPlatform } from '../../common/platform/system-platform.ts';
import { Op, OpResponse, ReadRequest } from '../protocol/data-transfer.ts';
import { expectContents, ownMiniCluster } from '../test-support/fault-kit.ts';
import { blocksOf, flipByte, replicaFiles, sampleBytes } from '../test-support/files.ts';
import { startMiniCluster } from '../test-support/mini-cluster.ts';
import { Channel } from '../transfer/channel.ts';
import { Checksums } from '../transfer/checksums.ts';
import { Dialer } from '../transfer/dialer.ts';
import { Pipeline } from '../transfer/pipeline.ts';

const checksums = new Checksums('CRC32C', 512);
const bytes = sampleBytes(3000);
const dialer = new Dialer(systemPlatform);
let cluster;
let files = 0;

/** Ports that nothing listens on, as a published port is from inside a container. */
const published = (port) => ({
  'tusker.published.host': '127.0.0.1',
  'tusker.published.datanode.port': port,
});

beforeAll(async () => {
  cluster = await startMiniCluster({ dataNodes: 0, settings: { 'dfs.replication': 3 } });
  for (const port of [1, 2, 3]) await cluster.addDataNode(published(port));
  await cluster.untilWritable();
});
afterAll(() => (dialer.close(), cluster.stop()));

const addressOf = (node) => ({ host: '127.0.0.1', port: node.daemon.ports.xferPort });
const packetOf = (data, sums = checksums.compute([data]), offset = 0) => ({
  seqno: 0,
  offset,
  length: data.length,
  isLast: false,
  sync: false,
  sums,
  data: [data],
});

/** A new block, and its three nodes under their published addresses. */
async function newBlock() {
  const file = { path: `/raw${files++}`, clientName: 'raw' };
  const layout = {
    permission: { mode: 0o644 },
    flags: 1,
    createParent: true,
    replication: 3,
    blockSize: 1024 * 1024,
  };
  await cluster.fs.namenode.create({ ...file, ...layout });
  const { block, locations } = (await cluster.fs.namenode.addBlock(file)).block;
  const hosts = locations.map(({ id }) => cluster.dataNode(id.nodeName));
  const nodes = locations.map(({ id }, i) => ({
    id: { ...id, xferPort: hosts[i].settings['tusker.published.datanode.port'] },
  }));
  const plan = {
    block,
    clientName: 'raw',
    nodes,
    stage: 'CREATE',
    checksums,
    newStamp: 0,
    minBytes: 0,
    maxBytes: 0,
  };
  return { ...file, hosts, open: () => Pipeline.open(dialer, addressOf(hosts[0]), plan, 10_000) };
}

test('passes on a pipeline that is named by published addresses', async () => {
  const { path, open } = await newBlock();
  const pipeline = await open();
  pipeline.send(packetOf(bytes));
  await pipeline.acknowledgement(0);
  await expectContents(cluster.fs, path, bytes);
});

test.for([1, 2])('blames stopped node %i by the address that the writer knows', async (nodeIndex) => {
  const { hosts, open } = await newBlock();
  await cluster.stopDataNode(hosts[nodeIndex]);
  await expect(open()).rejects.toMatchObject({ nodeIndex });
  await cluster.startDataNode(hosts[nodeIndex]);
  await cluster.untilWritable();
});

test('shows no reader a packet that was damaged on its way', async () => {
  const { path, open } = await newBlock();
  const pipeline = await open();
  pipeline.send(packetOf(sampleBytes(3000, 1), checksums.compute([bytes])));
  await expect(pipeline.acknowledgement(0)).rejects.toMatchObject({ nodeIndex: 2, status: 'ERROR_CHECKSUM' });
  await expectContents(cluster.fs, path, Buffer.alloc(0));
});

test.for([
  ['leaves a gap', packetOf(bytes, undefined, 512), 'past the replica'],
  ['has too few checksums', packetOf(bytes, Buffer.alloc(4)), '4 bytes of checksums'],
  ['is over the limit', { ...packetOf(bytes), length: 17 * 1024 * 1024 }, 'outside the limit'],
])('refuses a packet that %s', async ([, packet, reason]) => {
  const pipeline = await (await newBlock()).open();
  pipeline.send(packet);
  await expect(pipeline.acknowledgement(0)).rejects.toThrow(reason);
});

test.for([
  ['another version', Buffer.from('GET / HTTP/1.1\r\n\r\n'), 'version 28'],
  ['an unknown operation', Buffer.of(0, 28, 87, 0), 'operation 87 is not supported'],
  ['a malformed request', Buffer.of(0, 28, 81, 2, 0xff, 0xff), 'Malformed ReadRequest'],
  ['an oversized request', Buffer.of(0, 28, 80, 0xff, 0xff, 0xff, 0x7f), 'longer than the limit'],
])('answers %s with a named error', async ([, request, reason]) => {
  const { network, clock } = systemPlatform;
  const channel = new Channel(await network.connect(addressOf(cluster.dataNodes[0]), 10_000), clock, 10_000);
  channel.send([request]);
  expect((await channel.readMessage(OpResponse)).message).toContain(reason);
  channel.close();
});

test('serves dfs.datanode.max.transfer.threads at once, and refuses one more', async () => {
  const { fs } = await ownMiniCluster({
    dataNodes: 1,
    settings: { 'dfs.replication': 1, 'dfs.datanode.max.transfer.threads': 2 },
  });
  const startWriting = async (path) => {
    const writer = await fs.create(path);
    writer.on('error', () => undefined).write(bytes);
    await writer.hflush();
  };
  await Promise.all(['/first', '/second'].map(startWriting));
  await expect(startWriting('/third')).rejects.toThrow('at its limit of 2 transfers');
});

test('refuses a range past the end, and verifies for a reader that takes no checksums', async () => {
  await writeWhole(cluster.fs, '/read', bytes, { replication: 1 });
  const [block] = await blocksOf(cluster.fs, '/read');
  const node = cluster.dataNode(block.hosts[0]);
  const read = (options) => {
    const request = { header: { base: { block }, clientName: 'raw' }, offset: 0, length: 3000, ...options };
    return dialer.start(addressOf(node), { op: Op.read, type: ReadRequest, request, timeoutMs: 10_000 });
  };
  expect((await read({ length: 3001 })).response.message).toContain('not within the 3000');
  expect((await (await read({ sendChecksums: false })).channel.readPacket()).sums).toHaveLength(0);
  flipByte(replicaFiles(node.dataDirectory, block.blockId).data, 7);
  expect((await read({ sendChecksums: false })).response.message).toContain('Checksum error');
});
