import type { DataInput, DataOutput } from '../../../common/writables/index.ts';

// A cell is three 32-bit fields and then bytes, padded with zeros. Cells are addressed in words.

export const HEADER_WORDS = 3;
const LENGTH = 2;

/** The fields of a key's cell, which is followed by the cell of its first value. */
export const LAST_VALUE = 0;
export const PARTITION = 1;

/** The fields of a value's cell. */
export const NEXT_VALUE = 0;
export const REPEATS = 1;

export function wordsOf({ bytes }: DataOutput): Int32Array {
  return new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
}

/** What is written to `out` from now until `endCell` becomes the cell's bytes. */
export function beginCell(out: DataOutput, cell: number): void {
  out.length = 4 * (cell + HEADER_WORDS);
}

/** Returns the length of the cell's bytes. */
export function endCell(out: DataOutput, cell: number): number {
  const start = 4 * (cell + HEADER_WORDS);
  const end = out.advance(16);
  const { view } = out;
  view.setFloat64(end, 0);
  view.setFloat64(end + 8, 0);
  view.setInt32(4 * (cell + LENGTH), end - start, true);
  return end - start;
}

/** Keys are padded to four words, so that the loops over most keys run once, and so are well predicted. */
export function afterKey(cell: number, length: number): number {
  return cell + HEADER_WORDS + (((length + 15) >> 4) << 2);
}

export function afterValue(cell: number, length: number): number {
  return cell + HEADER_WORDS + ((length + 3) >> 2);
}

export function lengthOf(words: Int32Array, cell: number): number {
  return words[cell + LENGTH];
}

export function bytesOf(arena: DataOutput, cell: number, into: DataInput): DataInput {
  const start = 4 * (cell + HEADER_WORDS);
  return into.point(arena, start, start + arena.view.getInt32(4 * (cell + LENGTH), true));
}

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export function hashKey(words: Int32Array, cell: number): number {
  let hash = words[cell + PARTITION];
  for (let at = cell + HEADER_WORDS, end = afterKey(cell, words[cell + LENGTH]); at < end; at += 4) {
    hash = mix(mix(mix(mix(hash, words[at]), words[at + 1]), words[at + 2]), words[at + 3]);
  }
  return mix(hash, 0);
}

export function isSameKey(a: Int32Array, aCell: number, b: Int32Array, bCell: number): boolean {
  const length = a[aCell + LENGTH];
  if (length !== b[bCell + LENGTH] || a[aCell + PARTITION] !== b[bCell + PARTITION]) return false;
  let difference = 0;
  for (let i = aCell + HEADER_WORDS, j = bCell + HEADER_WORDS, left = length; left > 0; left -= 16) {
    difference |= (a[i++] ^ b[j++]) | (a[i++] ^ b[j++]) | (a[i++] ^ b[j++]) | (a[i++] ^ b[j++]);
  }
  return difference === 0;
}

export function isSameValue(a: Int32Array, aCell: number, b: Int32Array, bCell: number): boolean {
  const length = a[aCell + LENGTH];
  if (length !== b[bCell + LENGTH]) return false;
  for (let i = aCell + HEADER_WORDS, j = bCell + HEADER_WORDS, left = length; left > 0; left -= 4) {
    if (a[i++] !== b[j++]) return false;
  }
  return true;
}
