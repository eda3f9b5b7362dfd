import { DataInput, type SortKeyOrder } from '../../../common/writables/index.ts';
import { sharedLength, SortKeys, wordAt, type Ordering } from './key-order.ts';
import { Prefetcher } from './prefetch.ts';
import { WordSorter } from './word-sorter.ts';

/** An item and its word, and as much again while they are sorted. */
export const INDEX_BYTES_PER_ITEM = 16;

const USUAL_KEY_BYTES = 32;

/** Points `into` at an item's key. */
export type LocateKey = (item: number, into: DataInput) => DataInput;

/** The places of a buffer's keys, which are sorted instead of the keys themselves. */
export class SortIndex {
  readonly items: Int32Array;
  count = 0;
  private readonly words: Int32Array;

  constructor(capacity: number) {
    this.items = new Int32Array(capacity);
    this.words = new Int32Array(capacity);
  }

  add(item: number, partition: number): void {
    this.items[this.count] = item;
    this.words[this.count++] = partition;
  }

  /** Sorts by partition and then by key, stably. Partition `p` runs from `result[p]` to `result[p + 1]`. */
  sort(partitions: number, ordering: Ordering, arena: Uint8Array, locate: LocateKey): Int32Array {
    const { items } = this;
    const words = this.words.subarray(0, this.count);
    const sorter = new WordSorter(words, items);
    const starts = new Int32Array(partitions + 1);
    for (let i = 0; i < words.length; i++) starts[words[i] + 1]++;
    for (let partition = 0; partition < partitions; partition++) starts[partition + 1] += starts[partition];
    sorter.sort(0, words.length);

    const prefetcher = new Prefetcher(arena, items.subarray(0, this.count), USUAL_KEY_BYTES);
    const radix =
      ordering.sortKeys && new KeySorter(words, items, sorter, prefetcher, locate, ordering.sortKeys);
    const first = new DataInput();
    const second = new DataInput();
    for (let partition = 0; partition < partitions; partition++) {
      const [from, to] = starts.subarray(partition, partition + 2);
      if (radix) radix.sort(from, to);
      else
        items
          .subarray(from, to)
          .sort((a, b) => ordering.compare(locate(a, first), locate(b, second)) || a - b);
    }
    return starts;
  }
}

/** Sorts by the first four bytes of each sort key, then each run of ties by the next four, and so on. */
class KeySorter {
  private readonly key = new DataInput();
  private readonly sortKeys: SortKeys;
  private readonly firstKey = new DataInput();
  private readonly firstSortKeys: SortKeys;
  /** Of the sort keys whose words were last loaded. */
  private shortest = 0;
  private longest = 0;

  constructor(
    private readonly words: Int32Array,
    private readonly items: Int32Array,
    private readonly sorter: WordSorter,
    private readonly prefetcher: Prefetcher,
    private readonly locate: LocateKey,
    order: SortKeyOrder,
  ) {
    this.sortKeys = new SortKeys(order);
    this.firstSortKeys = new SortKeys(order);
  }

  sort(from: number, to: number): void {
    const { words } = this;
    // Ranges that are sorted by their words, as (from, to, depth). Long keys would overflow a recursion.
    const ranges: number[] = [];
    this.refine(from, to, 0, ranges);
    while (ranges.length > 0) {
      const top = ranges.length - 3;
      const end = ranges[top + 1];
      let tieStart = ranges[top];
      while (tieStart + 1 < end && words[tieStart] !== words[tieStart + 1]) tieStart++;
      if (tieStart + 1 >= end) {
        ranges.length = top;
        continue;
      }
      let tieEnd = tieStart + 2;
      while (tieEnd < end && words[tieEnd] === words[tieStart]) tieEnd++;
      ranges[top] = tieEnd;
      this.refine(tieStart, tieEnd, ranges[top + 2] + 4, ranges);
    }
  }

  /** Sorts keys that agree up to `depth` by their next word, and adds the range if ties may remain. */
  private refine(from: number, to: number, depth: number, ranges: number[]): void {
    if (to - from < 2) return;
    const areDifferent = this.loadWords(from, to, depth);
    const { words, shortest, longest } = this;
    const hasEnded = longest <= depth + 4;
    if (areDifferent) {
      this.sorter.sort(from, to);
      if (!hasEnded || shortest < longest) ranges.push(from, to, depth);
    } else if (!hasEnded) {
      ranges.push(from, to, Math.max(depth, this.commonPrefix(from, to, depth) - 4));
    } else if (shortest < longest) {
      // They differ only in trailing zeros, which the padding hid.
      for (let i = from; i < to; i++) words[i] = this.sortKeyAt(i).remaining;
      this.sorter.sort(from, to);
    }
  }

  /** False if the words are all the same. */
  private loadWords(from: number, to: number, depth: number): boolean {
    const { words } = this;
    let areDifferent = false;
    this.shortest = this.longest = this.sortKeyAt(from).remaining;
    for (let i = from; i < to; i++) {
      const sortKey = this.sortKeyAt(i);
      words[i] = wordAt(sortKey, depth);
      if (words[i] !== words[from]) areDifferent = true;
      this.shortest = Math.min(this.shortest, sortKey.remaining);
      this.longest = Math.max(this.longest, sortKey.remaining);
    }
    return areDifferent;
  }

  private commonPrefix(from: number, to: number, known: number): number {
    const first = this.firstSortKeys.of(this.locate(this.items[from], this.firstKey));
    for (let i = from + 1; i < to && first.remaining > known + 4; i++) {
      first.end = first.position + sharedLength(first, this.sortKeyAt(i), known);
    }
    return first.remaining;
  }

  private sortKeyAt(index: number): DataInput {
    this.prefetcher.reach(index);
    return this.sortKeys.of(this.locate(this.items[index], this.key));
  }
}
