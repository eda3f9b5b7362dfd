/**
 * Inodes and blocks are rows in tables of typed arrays, one array per property. A million files then cost
 * about a hundred bytes each, and give the garbage collector nothing to trace.
 */

/** No row. Real rows start at 1. */
export const NONE = 0;

export const INITIAL_CAPACITY = 64;

type Column = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float64Array;

/** A longer copy. The system gives it memory only as the new part is used. */
export function widened<C extends Column>(column: C, length: number): C {
  const copy = new (column.constructor as new (length: number) => C)(length);
  copy.set(column);
  return copy;
}

/** Hands out row numbers, and reuses those that were given back. */
export class Slots {
  /** One past the highest row ever used. */
  end = 1;
  private capacity = INITIAL_CAPACITY;
  private readonly free: number[] = [];

  constructor(private readonly grow: (capacity: number) => void) {}

  get count(): number {
    return this.end - 1 - this.free.length;
  }

  take(): number {
    const reused = this.free.pop();
    if (reused !== undefined) return reused;
    if (this.end === this.capacity) this.grow((this.capacity *= 2));
    return this.end++;
  }

  release(slot: number): void {
    this.free.push(slot);
  }
}
