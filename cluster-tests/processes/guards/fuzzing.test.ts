/** Damaged input to each parser gives a result or a named error: never a TypeError, a hang or a crash. */
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { codecNamed } from '../../../services/common/codecs/index.ts';
import { HadoopError } from '../../../services/common/errors.ts';
import { writeWhole } from '../../../services/common/fs/whole-file.ts';
import { ByteReader } from '../../../services/common/io/byte-reader.ts';
import { silentLogger } from '../../../services/common/logging.ts';
import { currentUser } from '../../../services/common/user.ts';
import { DataInput, Int, serialize, Text } from '../../../services/common/writables/index.ts';
import { decodeEdits, encodeEdits } from '../../../services/hdfs/namenode/namespace/edits.ts';
import { encodeBatch, readBatches, scanSegment } from '../../../services/hdfs/namenode/storage/segment.ts';
import { ClientProtocol } from '../../../services/hdfs/protocol/client-protocol.ts';
import { ownMiniCluster } from '../../../services/hdfs/test-support/fault-kit.ts';
import { Checksums } from '../../../services/hdfs/transfer/checksums.ts';
import { emptyPacket, encodePacket, readPacket } from '../../../services/hdfs/transfer/packet.ts';
import { SequenceFileEncoder } from '../../../services/mapreduce/formats/sequence-file/encoder.ts';
import { printSequenceFile } from '../../../services/mapreduce/formats/sequence-file/print.ts';
import { fetchSegments } from '../../../services/mapreduce/shuffle/fetch.ts';
import { encodeHeader, sign } from '../../../services/mapreduce/shuffle/protocol.ts';
import { IFileWriter } from '../../../services/mapreduce/task/sort/ifile-writer.ts';
import { RecordReader } from '../../../services/mapreduce/task/sort/records.ts';
import { scratchDirectory } from '../../support/cluster.ts';
import { mutations } from './support/mutations.ts';
import { callFrame, handshake, rawConnection } from './support/raw-rpc.ts';

const WORDS = ['', 'a', '中文', 'again and again and again', 'w'.repeat(140)];

/** `parse` must take the valid bytes, and refuse some of their mutations. */
async function fuzz(valid, count, parse) {
  await parse(valid);
  const unnamed = new Set();
  let refused = 0;
  for (const bytes of mutations(valid, count)) {
    try {
      await parse(bytes);
    } catch (error) {
      refused++;
      if (!(error instanceof HadoopError)) unnamed.add(String(error));
    }
  }
  expect([...unnamed].slice(0, 5)).toEqual([]);
  expect(refused).toBeGreaterThan(count / 10);
}

describe('RPC', () => {
  async function watchedCluster() {
    const faults = [];
    const log = { ...silentLogger, error: (_message, error) => faults.push(error?.stack) };
    const cluster = await ownMiniCluster({ dataNodes: 1, log, settings: { 'dfs.replication': 1 } });
    return { cluster, faults };
  }

  test('frames', async () => {
    const { cluster, faults } = await watchedCluster();
    const call = callFrame('getFileInfo', ClientProtocol.methods.getFileInfo.request.encode({ path: '/' }));
    let refusals = 0;
    for (const bytes of mutations(Buffer.concat([handshake('ada'), call]), 300)) {
      const { socket } = await rawConnection(cluster.uri, bytes);
      if ((await buffer(socket.end())).includes('Exception')) refusals++;
    }
    expect(refusals).toBeGreaterThan(100);
    expect([...faults, ...cluster.halts]).toEqual([]);
  });

  test('arguments, after which the NameNode restarts with the same tree', async () => {
    const { cluster, faults } = await watchedCluster();
    const { fs } = cluster;
    const common = {
      path: '/f',
      clientName: 'c',
      permission: { mode: 0o755 },
      createParent: true,
      length: 2,
    };
    const requests = {
      getBlockLocations: { offset: 1 },
      getListing: { path: '/', startAfter: Buffer.from('a'), needLocation: true },
      setReplication: { replication: 1 },
      setPermission: {},
      setOwner: { owner: 'ada', group: 'staff' },
      setTimes: { modificationTime: 1e12, accessTime: 1e12 },
      append: { flags: 4 },
      fsync: { lastBlockLength: 3 },
      truncate: { path: '/g' },
      concat: { target: '/h', sources: ['/i'] },
      create: { path: '/n', flags: 3, replication: 1, blockSize: 2 ** 27 },
      mkdirs: { path: '/d/e' },
      setQuota: { path: '/d', nameQuota: 1000, spaceQuota: 2 ** 40 },
      rename2: { from: '/d/e', to: '/d/x', overwrite: true },
      delete: { path: '/d/x', recursive: true },
    };
    for (const name of 'fghi') await writeWhole(fs, `/${name}`, Buffer.from('data'));
    const { socket, ask } = await rawConnection(cluster.uri, handshake(currentUser()));
    for (const [method, fields] of Object.entries(requests)) {
      const valid = ClientProtocol.methods[method].request.encode({ ...common, ...fields });
      expect((await ask(callFrame(method, valid))).errorMessage, method).toBe('');
      for (const bytes of mutations(valid, 150)) {
        expect((await ask(callFrame(method, bytes))).status).not.toBe('fatal');
      }
    }
    socket.destroy();
    expect([...new Set(faults), ...cluster.halts]).toEqual([]);

    const listing = async () => JSON.stringify([await fs.list('/'), await fs.list('/d')]);
    await fs.namenode.setSafeMode({ action: 'ENTER' });
    const before = await listing();
    for (const source of ['the edits', 'an image']) {
      await cluster.stopNameNode();
      await cluster.startNameNode();
      expect(await listing(), source).toBe(before);
      await fs.namenode.setSafeMode({ action: 'ENTER' });
      await fs.namenode.saveNamespace({});
    }
  });
});

test('packets', async () => {
  const checksums = new Checksums('CRC32C', 16);
  const data = [Buffer.from('twenty bytes of data')];
  const packet = { ...emptyPacket(1, 512), length: 20, data, sums: checksums.compute(data) };
  await fuzz(Buffer.concat(encodePacket(packet)), 2000, async (bytes) => {
    const { length, data } = await readPacket(new ByteReader(Readable.from([bytes])));
    expect(Buffer.concat(data)).toHaveLength(length);
  });
});

describe('edits', () => {
  const edits = ['/a', '/中'].map((path) => ({ op: 'OP_RENAME', path, destination: '/b', timestamp: 1e12 }));

  test('a damaged segment gives only batches that were written', () => {
    const written = [1, 3, 5].map((firstTxid) => ({ firstTxid, edits }));
    const valid = Buffer.concat(written.flatMap(({ firstTxid }) => encodeBatch(firstTxid, edits)));
    const counts = mutations(valid, 1000).map((bytes) => {
      const read = [...readBatches(scanSegment(bytes, 1).intact)];
      expect(read).toEqual(written.slice(0, read.length));
      return read.length;
    });
    expect(new Set(counts)).toEqual(new Set([0, 1, 2, 3]));
  });

  test('behind their checksum', () =>
    fuzz(encodeEdits(edits), 2000, (bytes) => expect(decodeEdits(bytes, 2)).toHaveLength(2)));
});

test.each([
  [undefined, false],
  ['lz4', false],
  ['snappy', true],
  ['gzip', true],
])('a SequenceFile with codec %s, in blocks: %s', async (name, inBlocks) => {
  const codec = name && codecNamed(name);
  const classes = { keyClass: Int.className, valueClass: Text.className };
  const header = { ...classes, codec, inBlocks, sync: Buffer.alloc(16, 7) };
  const encoder = new SequenceFileEncoder(header, await codec?.load(), 30);
  WORDS.forEach((word, n) =>
    encoder.append(new DataInput(serialize(Int, n)), new DataInput(serialize(Text, word))),
  );
  await fuzz(encoder.finish(), 500, (bytes) => buffer(printSequenceFile('file', Readable.from([bytes]))));
});

describe('an IFile', () => {
  function written() {
    const writer = new IFileWriter(join(scratchDirectory(), 'file.out'), { spilled() {} });
    WORDS.forEach((word, n) => writer.write({ key: Text, value: Int }, word, n));
    return { ...writer.endSegment(), stored: readFileSync(writer.path) };
  }

  test('that is damaged in the shuffle is never taken', async () => {
    const { stored, ...segment } = written();
    const [key, attemptId] = [Buffer.from('key'), 'attempt_1'];
    let body;
    const http = createServer(({ headers }, response) =>
      response.setHeader('ReplyHash', sign(key, headers.urlhash)).end(body),
    );
    await once(http.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void http.close());
    const server = { host: '127.0.0.1', port: http.address().port };
    const request = { server, key, jobId: 'job_1', reduce: 0, attemptIds: [attemptId], timeoutMs: 60_000 };
    await fuzz(
      Buffer.concat([encodeHeader({ ...segment, attemptId, reduce: 0 }), stored]),
      300,
      async (bytes) => {
        body = bytes;
        for await (const { chunks } of fetchSegments(request)) {
          expect(await buffer(chunks)).toEqual(stored.subarray(0, -4));
        }
      },
    );
  });

  test('behind its checksum', () =>
    fuzz(written().stored.subarray(0, -4), 2000, (bytes) => {
      for (const records = new RecordReader(bytes); records.next();) {
        expect(records.value.remaining).toBeGreaterThanOrEqual(0);
        Text.read(records.key);
      }
    }));
});
