import { DataInput, type SortKeyOrder } from '../../../common/writables/index.ts';
import { sharedLength, SortKeys, wordAt, type Ordering } from './key-order.ts';
import { Prefetcher } from './prefetch.ts';
import { WordSorter } from './word-sorter.ts';

/** An item and its word, and as much again while they are sorted. */
export const INDEX_BYTES_PER_ITEM = 16;

const MAX_LENGTH = 2 ** 31 - 1;
const FIRST_ITEMS = 16 * 1024;

/** Points `into` at an item's key. */
type Locate = (item: number, into: DataInput) => DataInput;

/** Where a buffer keeps its keys. Items are places in `arena`. */
export interface KeyStore {
  readonly arena: Uint8Array;
  /** About how far past an item its key ends. */
  readonly itemBytes: number;
  readonly locateKey: Locate;
  /** Given if the sort keys are kept too. */
  readonly locateSortKey?: Locate;
}

/** The places of a buffer's keys, which are sorted instead of the keys themselves. */
export class SortIndex {
  items = new Int32Array(FIRST_ITEMS);
  count = 0;
  private words = new Int32Array(FIRST_ITEMS);
  private sorter = new WordSorter(this.words, this.items);

  constructor(private readonly capacity: number) {}

  add(item: number, partition: number): void {
    if (this.count === this.items.length) this.grow();
    this.items[this.count] = item;
    this.words[this.count++] = partition;
  }

  /** Sorts by partition and then by key, stably. Partition `p` runs from `result[p]` to `result[p + 1]`. */
  sort(partitions: number, ordering: Ordering, store: KeyStore): Int32Array {
    const { items, sorter } = this;
    const { locateKey: locate } = store;
    const words = this.words.subarray(0, this.count);
    const starts = partitionStarts(words, partitions);
    sorter.sort(0, words.length);

    const prefetcher = new Prefetcher(store.arena, items.subarray(0, this.count), store.itemBytes);
    const radix =
      ordering.sortKeys && new KeySorter(words, items, sorter, prefetcher, store, ordering.sortKeys);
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

  private grow(): void {
    const { items, words } = this;
    (this.items = new Int32Array(this.capacity)).set(items);
    (this.words = new Int32Array(this.capacity)).set(words);
    this.sorter = new WordSorter(this.words, this.items);
  }
}

function partitionStarts(partitionOfItem: Int32Array, partitions: number): Int32Array {
  const starts = new Int32Array(partitions + 1);
  for (let i = 0; i < partitionOfItem.length; i++) starts[partitionOfItem[i] + 1]++;
  for (let partition = 0; partition < partitions; partition++) starts[partition + 1] += starts[partition];
  return starts;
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
    private readonly store: KeyStore,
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
      const shared = this.commonPrefix(from, to, depth);
      if (shared < longest) ranges.push(from, to, Math.max(depth, shared - 4));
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
    this.shortest = MAX_LENGTH;
    this.longest = 0;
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
    const first = this.sortKeyOf(this.items[from], this.firstKey, this.firstSortKeys);
    for (let i = from + 1; i < to && first.remaining > known + 4; i++) {
      first.end = first.position + sharedLength(first, this.sortKeyAt(i), known);
    }
    return first.remaining;
  }

  private sortKeyAt(index: number): DataInput {
    this.prefetcher.reach(index);
    return this.sortKeyOf(this.items[index], this.key, this.sortKeys);
  }

  private sortKeyOf(item: number, into: DataInput, sortKeys: SortKeys): DataInput {
    const { locateKey, locateSortKey } = this.store;
    return locateSortKey ? locateSortKey(item, into) : sortKeys.of(locateKey(item, into));
  }
}
