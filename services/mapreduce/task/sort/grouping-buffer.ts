import { DataInput, DataOutput } from '../../../common/writables/index.ts';
import {
  afterKey,
  afterValue,
  beginCell,
  bytesOf,
  endCell,
  hashKey,
  isSameKey,
  isSameValue,
  lengthOf,
  wordsOf,
} from './cells.ts';
import { HEADER_WORDS, LAST_VALUE, NEXT_VALUE, PARTITION, REPEATS } from './cells.ts';
import { BY_KEY, newArena, type BufferOptions, type MapBuffer } from './map-buffer.ts';
import { Prefetcher } from './prefetch.ts';
import type { SortedCursor } from './records.ts';
import { INDEX_BYTES_PER_ITEM, SortIndex } from './sort-index.ts';

const MAX_REPEATS = 2 ** 30 - 1;
const FIRST_SLOTS = 4096;
/** The table doubles when half full, so it has at most four slots for each key. */
const BYTES_PER_KEY = INDEX_BYTES_PER_ITEM + 4 * Int32Array.BYTES_PER_ELEMENT;
const BATCH_RECORDS = 256;
const BATCH_WORDS = 8192;

/** A short key with one small value. */
const USUAL_ENTRY_WORDS = 11;

/** No cell starts at 0, which can then mean none. */
const FIRST_CELL = 1;

/**
 * Keeps each distinct key once, found through a hash table, and counts a value that repeats instead of
 * storing it again. Only the distinct keys are sorted, which suits a job that has a combiner.
 */
export class GroupingBuffer implements MapBuffer {
  isFull = false;
  private readonly arena: DataOutput;
  private arenaEnd = FIRST_CELL;
  private readonly index: SortIndex;
  private readonly key = new DataInput();
  /** Open addressing. A slot holds a key's cell, and in its spare high bits those of the key's hash. */
  private slots: Int32Array;
  private readonly cellMask: number;

  /** Records that are not yet in the table, laid out as in the arena. */
  private readonly batch = new DataOutput(8 * BATCH_WORDS);
  private batchCount = 0;
  private readonly batchCells = new Int32Array(BATCH_RECORDS + 1);
  private readonly hashes = new Int32Array(BATCH_RECORDS);
  private readonly fetched = new Int32Array(BATCH_RECORDS);

  constructor(private readonly options: BufferOptions) {
    const { memory, limitBytes } = options;
    const leastEntryBytes = BYTES_PER_KEY + 8 * HEADER_WORDS;
    this.arena = memory.arena ??= newArena(limitBytes);
    this.slots = memory.slots ?? new Int32Array(FIRST_SLOTS);
    this.index = memory.index ??= new SortIndex(Math.ceil(limitBytes / leastEntryBytes) + BATCH_RECORDS);
    this.cellMask = -1 >>> Math.clz32(limitBytes / 4 + BATCH_WORDS);
  }

  get usedBytes(): number {
    return 4 * (this.arenaEnd + this.batchCells[this.batchCount]) + this.index.count * BYTES_PER_KEY;
  }

  add(key: unknown, value: unknown, partition: number): number {
    const { batch, batchCells } = this;
    const { types } = this.options;
    const keyCell = batchCells[this.batchCount];
    // Each type is called from a place of its own, where the optimiser can inline it.
    beginCell(batch, keyCell);
    types.key.write(batch, key);
    const keyLength = endCell(batch, keyCell);
    const valueCell = afterKey(keyCell, keyLength);
    beginCell(batch, valueCell);
    types.value.write(batch, value);
    const valueLength = endCell(batch, valueCell);
    batch.view.setInt32(4 * (keyCell + PARTITION), partition, true);
    const end = (batchCells[++this.batchCount] = afterValue(valueCell, valueLength));
    if (this.batchCount === BATCH_RECORDS || end >= BATCH_WORDS) this.insertBatch();
    return keyLength + valueLength;
  }

  drain(): (partition: number) => SortedCursor {
    this.insertBatch();
    const { arena, index } = this;
    const { partitions, ordering } = this.options;
    const starts = index.sort(partitions, ordering, {
      arena: arena.bytes,
      itemBytes: 4 * USUAL_ENTRY_WORDS,
      locateKey: (place, into) => bytesOf(arena, place >> 2, into),
    });
    index.count = 0;
    this.arenaEnd = FIRST_CELL;
    this.slots.fill(0);
    this.isFull = false;
    return (partition) =>
      new GroupedRecords(arena, index.items.subarray(starts[partition], starts[partition + 1]));
  }

  private insertBatch(): void {
    const { batchCells, batchCount, hashes, index } = this;
    this.arena.length = 4 * this.arenaEnd;
    this.arena.reserve(4 * batchCells[batchCount]);
    const batch = wordsOf(this.batch);
    const arena = wordsOf(this.arena);
    for (let i = 0; i < batchCount; i++) hashes[i] = hashKey(batch, batchCells[i]);
    this.prefetch(arena);
    for (let i = 0; i < batchCount; i++)
      this.insert(batch, batchCells[i], batchCells[i + 1], hashes[i], arena);
    this.batchCount = 0;
    if (2 * index.count > this.slots.length) this.growTable(arena);
    this.isFull = this.usedBytes >= this.options.limitBytes;
  }

  /** A look-up waits on memory twice. In loops with no branch, the waits of a whole batch overlap. */
  private prefetch(arena: Int32Array): void {
    const { hashes, fetched, slots, batchCount, cellMask } = this;
    const mask = slots.length - 1;
    for (let i = 0; i < batchCount; i++) fetched[i] = slots[hashes[i] & mask] & cellMask;
    for (let i = 0; i < batchCount; i++)
      fetched[i] = arena[fetched[i]] ^ arena[fetched[i] + USUAL_ENTRY_WORDS - 1];
  }

  private insert(batch: Int32Array, keyCell: number, end: number, hash: number, arena: Int32Array): void {
    const { slots, cellMask } = this;
    const valueCell = afterKey(keyCell, lengthOf(batch, keyCell));
    const mask = slots.length - 1;
    let slot = hash & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      const known = slots[slot] & cellMask;
      if (((slots[slot] ^ hash) & ~cellMask) !== 0 || !isSameKey(batch, keyCell, arena, known)) continue;
      const last = arena[known + LAST_VALUE];
      if (isSameValue(batch, valueCell, arena, last) && arena[last + REPEATS] < MAX_REPEATS)
        arena[last + REPEATS]++;
      else arena[last + NEXT_VALUE] = this.addValue(batch, valueCell, end, arena, known);
      return;
    }
    const cell = this.append(batch, keyCell, valueCell, arena);
    this.addValue(batch, valueCell, end, arena, cell);
    this.addKey(cell, arena[cell + PARTITION]);
    slots[slot] = (hash & ~cellMask) | cell;
  }

  private addKey(cell: number, partition: number): void {
    const { arena, index, key, options } = this;
    index.add(4 * cell, partition === BY_KEY ? options.partitionOf(bytesOf(arena, cell, key)) : partition);
  }

  private addValue(
    batch: Int32Array,
    start: number,
    end: number,
    arena: Int32Array,
    keyCell: number,
  ): number {
    const cell = this.append(batch, start, end, arena);
    arena[keyCell + LAST_VALUE] = cell;
    arena[cell + NEXT_VALUE] = 0;
    arena[cell + REPEATS] = 1;
    return cell;
  }

  private append(batch: Int32Array, start: number, end: number, arena: Int32Array): number {
    const cell = this.arenaEnd;
    for (let from = start, to = cell; from < end;) arena[to++] = batch[from++];
    this.arenaEnd += end - start;
    return cell;
  }

  private growTable(arena: Int32Array): void {
    const { cellMask, index } = this;
    const slots = (this.slots = this.options.memory.slots = new Int32Array(2 * this.slots.length));
    const mask = slots.length - 1;
    for (let i = 0; i < index.count; i++) {
      const cell = index.items[i] >> 2;
      const hash = hashKey(arena, cell);
      let slot = hash & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = (hash & ~cellMask) | cell;
    }
  }
}

class GroupedRecords implements SortedCursor {
  readonly key = new DataInput();
  readonly value = new DataInput();
  repeats = 0;
  private readonly words: Int32Array;
  private readonly prefetcher: Prefetcher;
  private position = -1;
  private nextValue = 0;

  constructor(
    private readonly arena: DataOutput,
    private readonly keyPlaces: Int32Array,
  ) {
    this.words = wordsOf(arena);
    this.prefetcher = new Prefetcher(arena.bytes, keyPlaces, 4 * USUAL_ENTRY_WORDS);
  }

  next(): boolean {
    const { arena, keyPlaces, nextValue, words } = this;
    if (nextValue === 0 && ++this.position >= keyPlaces.length) return false;
    this.prefetcher.reach(this.position);
    const keyCell = keyPlaces[this.position] >> 2;
    const keyLength = bytesOf(arena, keyCell, this.key).remaining;
    const valueCell = nextValue || afterKey(keyCell, keyLength);
    bytesOf(arena, valueCell, this.value);
    this.repeats = words[valueCell + REPEATS];
    this.nextValue = words[valueCell + NEXT_VALUE];
    return true;
  }
}
