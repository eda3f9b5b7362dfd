import { blockName } from '../../protocol/blocks.ts';
import type { Inode } from './inode-table.ts';
import { INITIAL_CAPACITY, NONE, Slots, widened } from './slots.ts';

/** A row of the block table. It may be reused once its block is deleted, so never keep one across an `await`. */
export type Block = number;

/** What each block is and which file it belongs to. Where its replicas are is not kept here, nor on disk. */
export class BlockTable {
  id = new Float64Array(INITIAL_CAPACITY);
  stamp = new Float64Array(INITIAL_CAPACITY);
  length = new Float64Array(INITIAL_CAPACITY);
  /** `NONE` marks a free row. */
  file = new Int32Array(INITIAL_CAPACITY);
  /** The block before this one in its file. */
  previous = new Int32Array(INITIAL_CAPACITY);

  // A chained hash index by id. Ids are handed out in sequence, so their low bits spread well.
  private buckets = new Int32Array(INITIAL_CAPACITY);
  private nextInBucket = new Int32Array(INITIAL_CAPACITY);
  private readonly slots = new Slots((capacity) => this.grow(capacity));

  get count(): number {
    return this.slots.count;
  }

  /** One past the highest row. */
  get end(): number {
    return this.slots.end;
  }

  find(id: number): Block {
    let block = this.buckets[this.bucketOf(id)];
    while (block !== NONE && this.id[block] !== id) block = this.nextInBucket[block];
    return block;
  }

  name(block: Block): string {
    return blockName({ blockId: this.id[block], generationStamp: this.stamp[block] });
  }

  add(id: number, stamp: number, length: number, file: Inode, previous: Block): Block {
    const block = this.slots.take();
    this.id[block] = id;
    this.stamp[block] = stamp;
    this.length[block] = length;
    this.file[block] = file;
    this.previous[block] = previous;
    this.index(block);
    return block;
  }

  release(block: Block): void {
    const bucket = this.bucketOf(this.id[block]);
    if (this.buckets[bucket] === block) {
      this.buckets[bucket] = this.nextInBucket[block];
    } else {
      let before = this.buckets[bucket];
      while (this.nextInBucket[before] !== block) before = this.nextInBucket[before];
      this.nextInBucket[before] = this.nextInBucket[block];
    }
    this.file[block] = NONE;
    this.slots.release(block);
  }

  private bucketOf(id: number): number {
    return id & (this.buckets.length - 1);
  }

  private index(block: Block): void {
    const bucket = this.bucketOf(this.id[block]);
    this.nextInBucket[block] = this.buckets[bucket];
    this.buckets[bucket] = block;
  }

  /** The table grows only when every row is in use. */
  private grow(capacity: number): void {
    this.id = widened(this.id, capacity);
    this.stamp = widened(this.stamp, capacity);
    this.length = widened(this.length, capacity);
    this.file = widened(this.file, capacity);
    this.previous = widened(this.previous, capacity);
    this.buckets = new Int32Array(capacity);
    this.nextInBucket = new Int32Array(capacity);
    for (let block = 1; block < this.end; block++) this.index(block);
  }
}
