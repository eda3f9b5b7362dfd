import { DataInput, DataOutput } from '../../../common/writables/index.ts';
import { BY_KEY, OVERFLOW_BYTES, type BufferOptions, type MapBuffer } from './map-buffer.ts';
import type { SortedCursor } from './records.ts';
import { INDEX_BYTES_PER_ITEM, SortIndex } from './sort-index.ts';

// The arena holds cells: three 32-bit fields, then bytes padded with zeros to a multiple of four.
// A key's cell is followed by the cell of its first value; its later values are chained to that one.
const LENGTH = 8;
const HEADER_BYTES = 12;
const KEY_LAST_VALUE = 0;
const KEY_PARTITION = 4;
const VALUE_NEXT = 0;
const VALUE_REPEATS = 4;

const MAX_REPEATS = 2 ** 30;
const FIRST_SLOTS = 1024;

/** No cell starts at 0, which can then mean none. */
const FIRST_CELL = 4;

/**
 * Keeps each distinct key once, found through a hash table, and counts a value that repeats instead of
 * storing it again. Only the distinct keys are sorted, which suits a job that has a combiner.
 */
export class GroupingBuffer implements MapBuffer {
  isFull = false;
  private readonly arena: DataOutput;
  private readonly index: SortIndex;
  private readonly key = new DataInput();
  private used = FIRST_CELL;
  /** Open addressing. A slot is a key's hash and its cell. */
  private slots = new Int32Array(2 * FIRST_SLOTS);

  constructor(private readonly options: BufferOptions) {
    this.arena = new DataOutput(options.limitBytes + OVERFLOW_BYTES);
    this.index = new SortIndex(Math.ceil(options.limitBytes / (INDEX_BYTES_PER_ITEM + 2 * HEADER_BYTES)));
  }

  add(key: unknown, value: unknown, partition: number): number {
    const { arena, slots, used: keyCell } = this;
    const { types } = this.options;
    // Both are written where they will stay if the key proves to be new.
    arena.length = keyCell + HEADER_BYTES;
    types.key.write(arena, key);
    const keyLength = seal(arena, keyCell);
    const valueCell = cellAfter(keyCell, keyLength);
    arena.length = valueCell + HEADER_BYTES;
    types.value.write(arena, value);
    const valueLength = seal(arena, valueCell);
    const valueEnd = cellAfter(valueCell, valueLength);

    const { view } = arena;
    const hash = hashWords(view, keyCell + LENGTH, valueCell, partition);
    const mask = slots.length - 2;
    for (let slot = hash & mask; ; slot = (slot + 2) & mask) {
      const known = slots[slot + 1];
      if (known === 0) {
        this.addKey(slot, hash, valueCell, valueEnd, partition);
        break;
      }
      if (slots[slot] !== hash || !haveSameBytes(view, known, keyCell, valueCell)) continue;
      if (view.getInt32(known + KEY_PARTITION, true) !== partition) continue;
      const last = view.getInt32(known + KEY_LAST_VALUE, true);
      const repeats = view.getInt32(last + VALUE_REPEATS, true);
      if (repeats < MAX_REPEATS && haveSameBytes(view, last, valueCell, valueEnd)) {
        view.setInt32(last + VALUE_REPEATS, repeats + 1, true);
      } else {
        this.addValue(known, last, valueCell, valueEnd);
      }
      break;
    }
    return keyLength + valueLength;
  }

  drain(): (partition: number) => SortedCursor {
    const { arena, index } = this;
    const { partitions, ordering } = this.options;
    const starts = index.sort(partitions, ordering, (cell, into) => bytesOf(arena, cell, into));
    index.count = 0;
    this.used = FIRST_CELL;
    this.slots.fill(0);
    this.isFull = false;
    return (partition) =>
      new GroupedRecords(arena, index.items.subarray(starts[partition], starts[partition + 1]));
  }

  private addKey(slot: number, hash: number, valueCell: number, valueEnd: number, partition: number): void {
    const { arena, index, used: keyCell } = this;
    index.add(
      keyCell,
      partition === BY_KEY ? this.options.partitionOf(bytesOf(arena, keyCell, this.key)) : partition,
    );
    arena.view.setInt32(keyCell + KEY_PARTITION, partition, true);
    this.slots[slot] = hash;
    this.slots[slot + 1] = keyCell;
    if (4 * index.count > this.slots.length) this.growTable();
    this.keepValue(keyCell, valueCell, valueEnd);
  }

  private addValue(keyCell: number, last: number, written: number, writtenEnd: number): void {
    const { arena, used: valueCell } = this;
    arena.length = valueCell;
    arena.writeRange(arena, written, writtenEnd);
    arena.view.setInt32(last + VALUE_NEXT, valueCell, true);
    this.keepValue(keyCell, valueCell, arena.length);
  }

  private keepValue(keyCell: number, valueCell: number, end: number): void {
    const { view } = this.arena;
    view.setInt32(keyCell + KEY_LAST_VALUE, valueCell, true);
    view.setInt32(valueCell + VALUE_NEXT, 0, true);
    view.setInt32(valueCell + VALUE_REPEATS, 1, true);
    this.used = end;
    const indexBytes = this.slots.byteLength + this.index.count * INDEX_BYTES_PER_ITEM;
    this.isFull = end + indexBytes >= this.options.limitBytes;
  }

  private growTable(): void {
    const old = this.slots;
    const slots = new Int32Array(2 * old.length);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = old[from] & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}

/** Pads the bytes just written to a cell, and notes their length. */
function seal(arena: DataOutput, cell: number): number {
  const length = arena.length - cell - HEADER_BYTES;
  arena.writeInt(0);
  arena.view.setInt32(cell + LENGTH, length, true);
  return length;
}

function cellAfter(cell: number, length: number): number {
  return cell + HEADER_BYTES + ((length + 3) & ~3);
}

function bytesOf(arena: DataOutput, cell: number, into: DataInput): DataInput {
  const start = cell + HEADER_BYTES;
  return into.point(arena, start, start + arena.view.getInt32(cell + LENGTH, true));
}

function hashWords(view: DataView, start: number, end: number, seed: number): number {
  let hash = seed;
  for (let at = start; at < end; at += 4) {
    hash = Math.imul(hash ^ view.getInt32(at, true), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  hash = Math.imul(hash, 0x85ebca6b);
  return hash ^ (hash >>> 16);
}

/** The lengths are compared first, so it never reads past the end of `other`. */
function haveSameBytes(view: DataView, other: number, cell: number, cellEnd: number): boolean {
  for (let at = cell + LENGTH; at < cellEnd; at += 4) {
    if (view.getInt32(at, true) !== view.getInt32(at - cell + other, true)) return false;
  }
  return true;
}

class GroupedRecords implements SortedCursor {
  readonly key = new DataInput();
  readonly value = new DataInput();
  repeats = 0;
  private position = -1;
  private nextValue = 0;

  constructor(
    private readonly arena: DataOutput,
    private readonly keyCells: Int32Array,
  ) {}

  next(): boolean {
    const { arena, keyCells, nextValue } = this;
    if (nextValue === 0 && ++this.position >= keyCells.length) return false;
    const keyCell = keyCells[this.position];
    bytesOf(arena, keyCell, this.key);
    const valueCell = nextValue || cellAfter(keyCell, this.key.remaining);
    bytesOf(arena, valueCell, this.value);
    this.repeats = arena.view.getInt32(valueCell + VALUE_REPEATS, true);
    this.nextValue = arena.view.getInt32(valueCell + VALUE_NEXT, true);
    return true;
  }
}
