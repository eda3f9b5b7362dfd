import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sampleBytes } from '../test-support/files.ts';
import { Checksums } from './checksums.ts';
import { CRCS, viewOf } from './crc.ts';
import { slicePieces } from './pieces.ts';

const crcOf = (type, bytes) => CRCS[type].update(0, viewOf(bytes), 0, bytes.length);
const anyBytes = fc.nat(3000).map((length) => sampleBytes(length, length));

test('gives the published check values', () => {
  expect(crcOf('CRC32C', Buffer.from('123456789')) >>> 0).toBe(0xe3069283);
  expect(crcOf('CRC32C', Buffer.alloc(32, 0xff)) >>> 0).toBe(0x62a8ab43);
});

test("agrees with zlib's CRC-32", () => {
  fc.assert(fc.property(anyBytes, (bytes) => crcOf('CRC32', bytes) >>> 0 === crc32(bytes)));
});

test('joins the CRCs of two runs into that of both', () => {
  fc.assert(
    fc.property(fc.constantFrom('CRC32', 'CRC32C'), anyBytes, anyBytes, (type, first, second) => {
      const joined = CRCS[type].joiner(second.length)(crcOf(type, first), crcOf(type, second));
      return joined === crcOf(type, Buffer.concat([first, second]));
    }),
  );
});

test('gives the same checksums however the data is cut, and when it continues a chunk', () => {
  const checksums = new Checksums('CRC32C', 100);
  fc.assert(
    fc.property(anyBytes, fc.nat(3000), fc.nat(99), (bytes, cut, head) => {
      fc.pre(head < bytes.length);
      const pieces = slicePieces([bytes.subarray(0, cut), bytes.subarray(cut)], head);
      const continued = checksums.compute(pieces, head, crcOf('CRC32C', bytes.subarray(0, head)));
      return continued.equals(checksums.compute([bytes]));
    }),
  );
});

test('finds the first damaged chunk, and checksums that are missing', () => {
  const checksums = new Checksums('CRC32C', 512);
  const bytes = sampleBytes(2000);
  const sums = checksums.compute([bytes]);
  expect(checksums.findDamage([bytes], sums)).toBeUndefined();
  expect(checksums.findDamage([bytes], sums.subarray(0, 12))).toBe(1536);
  bytes[1030] ^= 1;
  expect(checksums.findDamage([bytes], sums)).toBe(1024);
});
