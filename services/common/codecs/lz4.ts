// The LZ4 block format: sequences of a token (literal count, match length), literals, and a 16-bit distance back.
import { blockFramed } from './block-framing.ts';

const MIN_MATCH = 4;
const MAX_DISTANCE = 0xffff;
/** A count that fills its half of the token goes on in further bytes. */
const TOKEN_FULL = 15;
/** The format ends every block with literals, and starts no match near the end. */
const LAST_LITERALS = 5;
const LAST_MATCH_MARGIN = 12;
const MAX_EXPANSION = 255;
const HASH_BITS = 14;
const HASH_MULTIPLIER = 0x9e3779b1;
/** After this many bytes with no match the search takes longer strides, so that noise passes quickly. */
const STRIDE_SHIFT = 6;

function compress(plain: Buffer): Buffer {
  const packed = Buffer.allocUnsafe(plain.length + Math.ceil(plain.length / MAX_EXPANSION) + 16);
  const words = new DataView(plain.buffer, plain.byteOffset, plain.length);
  const lastSeen = new Int32Array(1 << HASH_BITS);
  let written = 0;
  let literalStart = 0;

  function writeCountTail(count: number): void {
    if (count < TOKEN_FULL) return;
    for (count -= TOKEN_FULL; count >= 255; count -= 255) packed[written++] = 255;
    packed[written++] = count;
  }

  function writeTokenAndLiterals(literalEnd: number, matchCount: number): void {
    const literalCount = literalEnd - literalStart;
    packed[written++] = (Math.min(literalCount, TOKEN_FULL) << 4) | Math.min(matchCount, TOKEN_FULL);
    writeCountTail(literalCount);
    for (let at = literalStart; at < literalEnd; at++) packed[written++] = plain[at];
  }

  for (let at = 1; at < plain.length - LAST_MATCH_MARGIN;) {
    const word = words.getInt32(at, true);
    const slot = Math.imul(word, HASH_MULTIPLIER) >>> (32 - HASH_BITS);
    const distance = at - lastSeen[slot];
    lastSeen[slot] = at;
    if (distance > MAX_DISTANCE || words.getInt32(at - distance, true) !== word) {
      at += 1 + ((at - literalStart) >> STRIDE_SHIFT);
      continue;
    }
    let end = at + MIN_MATCH;
    while (end < plain.length - LAST_LITERALS && plain[end] === plain[end - distance]) end++;
    writeTokenAndLiterals(at, end - at - MIN_MATCH);
    packed[written++] = distance;
    packed[written++] = distance >> 8;
    writeCountTail(end - at - MIN_MATCH);
    at = literalStart = end;
  }
  writeTokenAndLiterals(plain.length, 0);
  return packed.subarray(0, written);
}

function decompress(packed: Buffer, maxLength: number): Buffer {
  const plain = Buffer.allocUnsafe(Math.min(maxLength, packed.length * MAX_EXPANSION));
  let read = 0;
  let written = 0;

  function readCount(count: number): number {
    for (let more = count === TOKEN_FULL; more && read < packed.length; more = packed[read++] === 255) {
      count += packed[read];
    }
    return count;
  }

  while (read < packed.length) {
    const token = packed[read++];
    const literalCount = readCount(token >> 4);
    if (read + literalCount > packed.length || written + literalCount > plain.length) break;
    for (const end = read + literalCount; read < end;) plain[written++] = packed[read++];
    if (read === packed.length) return plain.subarray(0, written);

    const distance = packed[read++] | (packed[read++] << 8);
    const end = written + MIN_MATCH + readCount(token & TOKEN_FULL);
    if (distance === 0 || distance > written || end > plain.length) break;
    for (; written < end; written++) plain[written] = plain[written - distance];
  }
  throw new Error('a block is damaged');
}

export const lz4 = blockFramed({ compress, decompress });
