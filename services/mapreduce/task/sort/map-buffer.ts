import { DataInput, DataOutput, type SortKeyOrder } from '../../../common/writables/index.ts';
import type { RawPartition } from '../../api/keys.ts';
import type { RecordTypes } from '../../api/output-format.ts';
import type { Ordering } from './key-order.ts';
import { Prefetcher } from './prefetch.ts';
import { writeRecord, type SortedCursor } from './records.ts';
import { INDEX_BYTES_PER_ITEM, SortIndex } from './sort-index.ts';

/** Room for the record that crosses the limit. Pages that are never touched cost nothing. */
const OVERFLOW_BYTES = 16 * 2 ** 20;
const USUAL_KEY_BYTES = 32;
const FIRST_ARENA_BYTES = 256 * 1024;

/** It starts small, because a large allocation costs a small task a whole garbage collection. */
export function newArena(limitBytes: number): DataOutput {
  return new DataOutput(FIRST_ARENA_BYTES, limitBytes + OVERFLOW_BYTES);
}

/** Asks for the partition to be worked out from the serialised key. */
export const BY_KEY = -1;

/** What a drained buffer leaves to the next map of its job. Fresh memory costs page faults and full collections. */
export interface SortMemory {
  arena?: DataOutput;
  index?: SortIndex;
  slots?: Int32Array;
}

export interface BufferOptions {
  readonly memory: SortMemory;
  readonly limitBytes: number;
  readonly types: RecordTypes<unknown, unknown>;
  readonly ordering: Ordering;
  readonly partitions: number;
  readonly partitionOf: RawPartition;
}

/** Holds a map's output between spills. */
export interface MapBuffer {
  readonly isFull: boolean;
  /** Of the records and of all that indexes them. */
  readonly usedBytes: number;
  /** Returns the serialised size of the key and value. */
  add(key: unknown, value: unknown, partition: number): number;
  /** Sorts, and empties the buffer. Each partition's records can be read until the next `add`. */
  drain(): (partition: number) => SortedCursor;
}

/** Keeps every record, in the order of writing. */
export class RecordBuffer implements MapBuffer {
  isFull = false;
  private readonly arena: DataOutput;
  private readonly index: SortIndex;
  private readonly key = new DataInput();
  /** Set if sort keys take work to make. Each is then made once, and follows its record with its length. */
  private readonly storedOrder: SortKeyOrder | undefined;

  constructor(private readonly options: BufferOptions) {
    const { memory, limitBytes } = options;
    this.arena = memory.arena ??= newArena(limitBytes);
    const { sortKeys } = options.ordering;
    this.storedOrder = sortKeys?.headerSize ? undefined : sortKeys;
    this.index = memory.index ??= new SortIndex(Math.ceil(limitBytes / INDEX_BYTES_PER_ITEM));
  }

  get usedBytes(): number {
    return this.arena.length + this.index.count * INDEX_BYTES_PER_ITEM;
  }

  add(key: unknown, value: unknown, partition: number): number {
    const { arena, index, options } = this;
    const start = arena.length;
    const size = writeRecord(arena, options.types, key, value);
    index.add(
      start,
      partition === BY_KEY ? options.partitionOf(locateKey(arena, start, this.key)) : partition,
    );
    if (this.storedOrder) this.storeSortKey(this.storedOrder, start);
    this.isFull = this.usedBytes >= options.limitBytes;
    return size;
  }

  drain(): (partition: number) => SortedCursor {
    const { arena, index } = this;
    const { partitions, ordering } = this.options;
    const recordBytes = Math.ceil(arena.length / Math.max(1, index.count));
    const starts = index.sort(partitions, ordering, {
      arena: arena.bytes,
      itemBytes: this.storedOrder ? recordBytes : USUAL_KEY_BYTES,
      locateKey: (start, into) => locateKey(arena, start, into),
      locateSortKey: this.storedOrder && ((start, into) => locateSortKey(arena, start, into)),
    });
    arena.length = index.count = 0;
    this.isFull = false;
    return (partition) =>
      new BufferedRecords(arena, index.items.subarray(starts[partition], starts[partition + 1]), recordBytes);
  }

  private storeSortKey(order: SortKeyOrder, recordStart: number): void {
    const { arena } = this;
    const lengthAt = arena.advance(4);
    order.writeSortKey(locateKey(arena, recordStart, this.key), arena);
    arena.view.setInt32(lengthAt, arena.length - lengthAt - 4, true);
  }
}

function locateSortKey(arena: DataOutput, start: number, into: DataInput): DataInput {
  const recordLength = into.point(arena, start, arena.bytes.length).readVInt() + into.readVInt();
  into.position += recordLength + 4;
  into.end = into.position + arena.view.getInt32(into.position - 4, true);
  return into;
}

function locateKey(arena: DataOutput, start: number, key: DataInput): DataInput {
  const keyLength = key.point(arena, start, arena.bytes.length).readVInt();
  key.readVInt();
  key.end = key.position + keyLength;
  return key;
}

class BufferedRecords implements SortedCursor {
  readonly key = new DataInput();
  readonly value = new DataInput();
  readonly repeats = 1;
  private readonly prefetcher: Prefetcher;
  private position = 0;

  constructor(
    private readonly arena: DataOutput,
    private readonly starts: Int32Array,
    recordBytes: number,
  ) {
    this.prefetcher = new Prefetcher(arena.bytes, starts, recordBytes);
  }

  next(): boolean {
    if (this.position === this.starts.length) return false;
    const { arena, key } = this;
    this.prefetcher.reach(this.position);
    const keyLength = key.point(arena, this.starts[this.position++], arena.bytes.length).readVInt();
    const valueLength = key.readVInt();
    key.end = key.position + keyLength;
    this.value.point(arena, key.end, key.end + valueLength);
    return true;
  }
}
