import { DataInput, DataOutput } from '../../../common/writables/index.ts';
import type { SortKeyOrder, Writable } from '../../../common/writables/index.ts';
import type { KeyOrder } from '../../api/keys.ts';

/** Compares two serialised keys, and moves neither. */
export type CompareKeys = (a: DataInput, b: DataInput) => number;

/** A job's key order, in the forms that sorting and merging use. */
export interface Ordering {
  readonly compare: CompareKeys;
  readonly sortKeys: SortKeyOrder | undefined;
}

/** Turns keys into their sort keys, one at a time. */
export class SortKeys {
  private readonly reader = new DataInput();
  private readonly scratch = new DataOutput(64);
  private readonly headerSize: SortKeyOrder['headerSize'];

  constructor(private readonly order: SortKeyOrder) {
    this.headerSize = order.headerSize;
  }

  /** Valid until the next call. */
  of(key: DataInput): DataInput {
    const { reader, scratch } = this;
    if (this.headerSize) {
      return reader.point(key, key.position + this.headerSize(key.bytes[key.position]), key.end);
    }
    const start = key.position;
    scratch.length = 0;
    this.order.writeSortKey(key, scratch);
    key.position = start;
    return reader.point(scratch, 0, scratch.length);
  }
}

/** How many bytes the two share at their start, given that they share `known`. */
export function sharedLength(a: DataInput, b: DataInput, known = 0): number {
  const limit = Math.min(a.remaining, b.remaining);
  const { view: left, position: leftStart } = a;
  const { view: right, position: rightStart } = b;
  let at = known;
  while (at + 4 <= limit && left.getInt32(leftStart + at, true) === right.getInt32(rightStart + at, true)) {
    at += 4;
  }
  while (at < limit && left.getUint8(leftStart + at) === right.getUint8(rightStart + at)) at++;
  return at;
}

/** Their words before `known` are taken to be equal. */
export function compareBytes(a: DataInput, b: DataInput, known = 0): number {
  const limit = Math.min(a.remaining, b.remaining);
  for (let depth = known; depth < limit; depth += 4) {
    const left = wordAt(a, depth);
    const right = wordAt(b, depth);
    if (left !== right) return left < right ? -1 : 1;
  }
  return a.remaining - b.remaining;
}

/** Four bytes from `depth` on, padded with zeros, as a signed number that sorts as they do. */
export function wordAt(bytes: DataInput, depth: number): number {
  const start = bytes.position + depth;
  const left = bytes.end - start;
  if (left >= 4) return bytes.view.getInt32(start) ^ 0x80000000;
  if (left <= 0) return 0x80000000 | 0;
  // Where the buffer goes on, masking what follows the key beats a loop whose length cannot be predicted.
  if (start + 4 <= bytes.bytes.length)
    return (bytes.view.getInt32(start) & ~(-1 >>> (8 * left))) ^ 0x80000000;
  let word = 0;
  for (let at = start, shift = 24; at < bytes.end; at++, shift -= 8) word |= bytes.bytes[at] << shift;
  return word ^ 0x80000000;
}

export function orderingOf<K>(order: KeyOrder<K>, keyType: Pick<Writable<K>, 'read'>): Ordering {
  if ('writeSortKey' in order) {
    const left = new SortKeys(order);
    const right = new SortKeys(order);
    return { sortKeys: order, compare: (a, b) => compareBytes(left.of(a), right.of(b)) };
  }
  const compareMoving: CompareKeys =
    typeof order === 'function'
      ? (a, b) => checked(order(keyType.read(a), keyType.read(b)))
      : (a, b) => order.compareRaw(a, b);
  const left = new DataInput();
  const right = new DataInput();
  return {
    sortKeys: undefined,
    compare: (a, b) => compareMoving(left.point(a, a.position, a.end), right.point(b, b.position, b.end)),
  };
}

function checked(comparison: unknown): number {
  if (typeof comparison === 'number' && !Number.isNaN(comparison)) return comparison;
  throw new TypeError(`A comparator returns a number below, at or above zero, not ${String(comparison)}`);
}
