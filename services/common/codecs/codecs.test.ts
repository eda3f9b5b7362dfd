import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Configuration } from '../config/configuration.ts';
import { codecForPath, codecNamed, codecSetting, decompressed } from './index.ts';

async function* inChunks(bytes, size) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}

const read = (path, bytes, chunkSize = 65536) => buffer(decompressed(path, inChunks(bytes, chunkSize)));

/** Runs of repeated bytes, so that there is something to compress. */
const content = fc
  .array(fc.tuple(fc.uint8Array({ minLength: 1, maxLength: 300, size: 'max' }), fc.nat(40)), { maxLength: 8 })
  .map((runs) => Buffer.concat(runs.flatMap(([run, times]) => Array(times).fill(run))));

describe.each(['deflate', 'gzip', 'snappy', 'lz4'])('%s', async (name) => {
  const { suffix, load } = codecNamed(name);
  const { compress, decompress, compressStream } = await load();

  test('reads concatenated streams whole, however they are cut into chunks', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(content, { minLength: 1, maxLength: 3 }),
        fc.integer({ min: 20, max: 4000 }),
        async (parts, chunkSize) => {
          const packed = Buffer.concat(parts.map(compress));
          expect(decompress(packed).equals(Buffer.concat(parts))).toBe(true);
          expect((await read(suffix, packed, chunkSize)).equals(Buffer.concat(parts))).toBe(true);
        },
      ),
      { numRuns: 30 },
    ));

  test('reads on when a stream ends exactly where a chunk does', async () => {
    const packed = compress(Buffer.from('line\n'));
    expect(String(await read(suffix, Buffer.concat([packed, packed]), packed.length))).toBe('line\nline\n');
  });

  test('shrinks a stream of many blocks, and gives it back', async () => {
    const plain = Buffer.from(Array.from({ length: 60_000 }, (_, n) => `the line numbered ${n}\n`).join(''));
    const packed = await buffer(compressStream(inChunks(plain, 300_000)));
    expect(packed.length).toBeLessThan(plain.length / 3);
    expect((await read(suffix, packed)).equals(plain)).toBe(true);
  });

  test('writes and reads a stream with no content', async () => {
    expect(await read(suffix, await buffer(compressStream(Readable.from([]))))).toHaveLength(0);
  });

  test('names a file that is cut short at any byte, or is plain text', async () => {
    const packed = compress(Buffer.from('a line, a line, a line, and a last line\n'));
    const cuts = Array.from({ length: packed.length - 1 }, (_, index) => packed.subarray(0, index + 1));
    for (const bytes of [...cuts, Buffer.from('just some text\n')]) {
      await expect(read(`/in/a${suffix}`, bytes)).rejects.toThrow(`Cannot read /in/a${suffix} as ${name}`);
    }
  });

  test('closes its source when the reader stops early', async () => {
    const source = Readable.from(Array(10_000).fill(compress(Buffer.alloc(100_000))));
    const reader = decompressed(suffix, source)[Symbol.asyncIterator]();
    await reader.next();
    await reader.return();
    await expect.poll(() => source.destroyed).toBe(true);
  });
});

describe('bzip2', () => {
  const oneTwo = Buffer.from(
    '425a68393141592653597782e2c4000002d18000104000020184802000310c010d368833a92f8bb9229c28483bc1716200',
    'hex',
  );
  const manyBlocks = Buffer.from(
    '425a6831314159265359f14b8b270061a30100300020003080291942505aa1282e6282b24ca6b2037dbcf800c34602006000' +
      '40006100523542505942505cc50564994d67c52e2c9c01868c0400c0008000c200a46509416a84a0b98a0ac9329ac80df6f3' +
      'e0030d18080180010001840148d509416509417314159265359f14b8b270061a30100300020003080291942505aa1282e628' +
      '2b24ca6b2037dbcf800c3460200600040006100523542505942505cc50564994d67c52e2c9c01868c0400c0008000c200a46' +
      '509416a84a0b98a0ac9329ac80df6f3e0030d18080180010001840148d509416509417314159265359f1ac1be50000258100' +
      '3000200030802918a3147177245385090df6cd5900',
    'hex',
  );

  test.each([1, 7, 1000])('reads every block of concatenated streams in chunks of %i', async (size) => {
    const plain = await read('a.bz2', Buffer.concat([oneTwo, manyBlocks, oneTwo]), size);
    expect(String(plain) === `one two\n${'ab'.repeat(400_000)}one two\n`).toBe(true);
  });

  test('fails on a file cut short at any byte, and on a damaged one', async () => {
    for (let length = 1; length < oneTwo.length; length++) {
      await expect(read('a.bz2', oneTwo.subarray(0, length))).rejects.toThrow('Cannot read a.bz2');
    }
    await expect(read('a.bz2', Buffer.from(oneTwo).fill(0, 10, 12))).rejects.toThrow('Cannot read a.bz2');
  });

  test('cannot be chosen for output', () => {
    const conf = new Configuration({ codec: 'org.apache.hadoop.io.compress.BZip2Codec' });
    expect(() => conf.get(codecSetting('codec'))).toThrow('bzip2 is for input only');
  });
});

test('codecs are found by class name, short name and suffix', () => {
  expect(codecNamed('org.apache.hadoop.io.compress.DeflateCodec').suffix).toBe('.deflate');
  expect(codecNamed('DefaultCodec').suffix).toBe('.deflate');
  expect(codecNamed('Lz4').className).toBe('org.apache.hadoop.io.compress.Lz4Codec');
  expect(codecForPath('/logs/a.txt.gz').name).toBe('gzip');
  expect(codecForPath('/logs/a.txt')).toBeUndefined();
  expect(() => codecNamed('LzoCodec')).toThrow('there are deflate, gzip, snappy, lz4, bzip2');
  expect(() => codecForPath('/logs/a.zst')).toThrow('unpack it first');
});
