/** The limits of docs/limits.md that guard a daemon, at their values and past them, on a small heap. */
import { connect } from 'node:net';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { readWhole, writeWhole } from '../../../services/common/fs/whole-file.ts';
import { systemPlatform } from '../../../services/common/platform/system-platform.ts';
import { bytes, message, repeated, required, string } from '../../../services/common/protobuf/index.ts';
import { frame } from '../../../services/common/rpc/wire.ts';
import { currentUser } from '../../../services/common/user.ts';
import { ClientProtocol } from '../../../services/hdfs/protocol/client-protocol.ts';
import { Checksums } from '../../../services/hdfs/transfer/checksums.ts';
import { Dialer } from '../../../services/hdfs/transfer/dialer.ts';
import { emptyPacket } from '../../../services/hdfs/transfer/packet.ts';
import { Pipeline } from '../../../services/hdfs/transfer/pipeline.ts';
import { openFileSystems } from '../../../services/index.ts';
import { useCluster } from '../../support/cluster.ts';
import { callFrame, handshake, rawConnection } from './support/raw-rpc.ts';

const MIB = 2 ** 20;

vi.stubEnv('NODE_OPTIONS', '--max-old-space-size=128');
const cluster = useCluster({ workers: 1, settings: { 'dfs.replication': 1 } });
let fileSystems, fs, daemons;

beforeAll(async () => {
  fileSystems = openFileSystems(cluster.conf);
  ({ fs } = await fileSystems.resolve('/'));
  daemons = await cluster.daemons();
});
afterAll(() => fileSystems.close());
afterEach(async () => expect(await cluster.daemons()).toEqual(daemons));

async function refusalOf(sent) {
  const { socket, ask } = await rawConnection(cluster.hdfs, handshake(currentUser()));
  const { errorMessage } = await ask(sent);
  socket.destroy();
  return errorMessage;
}

describe('an RPC request', () => {
  const Padded = message('Padded', { path: required(1, string), padding: required(99, bytes) });
  const padded = (length) =>
    callFrame('getFileInfo', Padded.encode({ path: '/', padding: Buffer.alloc(length) }));

  test('may have 128 MiB', async () => {
    const overhead = padded(4 * MIB).length - 4 * MIB - 4;
    expect(await refusalOf(padded(128 * MIB - overhead))).toBe('');
    expect(await refusalOf(Buffer.of(8, 0, 0, 1))).toContain('134217729 bytes is outside the limits');
  });

  test('may list 250,000 items', async () => {
    const Listing = message('Listing', { target: required(1, string), sources: repeated(2, string) });
    const listing = (count) =>
      callFrame('concat', Listing.encode({ target: '/none', sources: Array(count).fill('') }));
    expect(await refusalOf(listing(250_000))).not.toContain('items');
    expect(await refusalOf(listing(250_001))).toContain('more than 250000 items');
  });

  test('of millions of empty messages is refused', async () => {
    expect(await refusalOf(frame(Buffer.alloc(16 * MIB)))).toContain('Malformed');
  });

  test('with a huge path is refused in a few words', async () => {
    const path = '/a'.repeat(16 * MIB);
    const refusal = await refusalOf(
      callFrame('getFileInfo', Padded.encode({ path, padding: Buffer.alloc(0) })),
    );
    expect(refusal.slice(0, 200)).toContain('too long');
    expect(refusal.length).toBeLessThan(1000);
  });
});

test('a packet may have 16 MiB', async () => {
  const send = async (path, length) => {
    const file = { path, clientName: 'raw', permission: { mode: 0o644 }, createParent: true };
    await fs.namenode.create({ ...file, flags: 1, replication: 1, blockSize: 128 * MIB });
    const { block, locations: nodes } = (await fs.namenode.addBlock(file)).block;
    const checksums = new Checksums('CRC32C', 8 * MIB);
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
    const pipeline = await Pipeline.open(
      dialer,
      { host: '127.0.0.1', port: nodes[0].id.xferPort },
      plan,
      60_000,
    );
    const data = [Buffer.alloc(length)];
    pipeline.send({ ...emptyPacket(0, 0), length, data, sums: checksums.compute(data) });
    await pipeline.acknowledgement(0).finally(() => pipeline.abort());
  };
  const dialer = new Dialer(systemPlatform);
  const twoChecksums = 8;
  await send('/full-packet', 16 * MIB - twoChecksums);
  await expect(send('/larger-packet', 16 * MIB - twoChecksums + 1)).rejects.toThrow('outside the limit');
  dialer.close();
});

test('the longest path passes through WebHDFS, and a head past 128 KiB does not', async () => {
  const longest = `/${'文'.repeat(79)}`.repeat(100);
  const mkdirs = (path) =>
    fetch(`${cluster.web}/webhdfs/v1${path}?op=MKDIRS&user.name=${currentUser()}`, { method: 'PUT' });
  expect(await (await mkdirs(longest)).json()).toEqual({ boolean: true });
  expect(await (await mkdirs(`${longest}x`)).text()).toContain('Pathname too long');
  expect(await (await mkdirs(`/${'x'.repeat(128 * 1024)}`)).text()).toContain('Header overflow');
});

test('a listing comes in pages of 1000', async () => {
  const page = () =>
    fs.namenode.getListing({ path: '/many', startAfter: Buffer.alloc(0), needLocation: false });
  await Promise.all(Array.from({ length: 1000 }, (_, n) => fs.mkdirs(`/many/${n}`)));
  expect((await page()).listing.remaining).toBe(0);
  await fs.mkdirs('/many/last');
  expect((await page()).listing.remaining).toBe(1);
  expect(await fs.list('/many')).toHaveLength(1001);
});

test('a job may have mapreduce.jobtracker.maxtasks.perjob tasks', async () => {
  const pi = (maps) =>
    cluster.run(['tusker', 'example', 'pi', '-Dmapreduce.jobtracker.maxtasks.perjob=2', maps, '1']);
  expect((await pi('2')).code).toBe(0);
  expect((await pi('3')).stderr).toContain('3 maps and 0 reduces, past the 2 tasks');
});

test('500 clients at once write and read, beside stalled ones on every port', async () => {
  await writeWhole(fs, '/large', Buffer.alloc(32 * MIB));
  const [{ id }] = (await fs.namenode.getDatanodeReport({ type: 'LIVE' })).nodes;
  const stall = (port, sent) => {
    const socket = connect(Number(port), '127.0.0.1').pause();
    socket.write(sent);
    return socket;
  };
  const [rpc, web] = [cluster.hdfs, cluster.web].map((uri) => new URL(uri).port);
  const request = { path: '/many', startAfter: Buffer.alloc(0), needLocation: false };
  const listing = callFrame('getListing', ClientProtocol.methods.getListing.request.encode(request));
  const stalled = [
    ...[rpc, web, id.xferPort, id.ipcPort, id.infoPort].map((port) => stall(port, 'G')),
    // These two ask for far more than a socket holds, and read none of it.
    stall(rpc, Buffer.concat([handshake(currentUser()), ...Array(20_000).fill(listing)])),
    stall(id.infoPort, `GET /webhdfs/v1/large?op=OPEN HTTP/1.1\r\nHost: localhost\r\n\r\n`),
  ];

  const clients = Array.from({ length: 500 }, () => openFileSystems(cluster.conf));
  const readBack = clients.map(async (client, n) => {
    const { fs, path } = await client.resolve(`/clients/${n}`);
    await writeWhole(fs, path, Buffer.from(`client ${n}`));
    return String(await readWhole(fs, path));
  });
  expect(await Promise.all(readBack)).toEqual(clients.map((_, n) => `client ${n}`));
  await Promise.all(clients.map((client) => client.close()));
  for (const socket of stalled) socket.destroy();
});
