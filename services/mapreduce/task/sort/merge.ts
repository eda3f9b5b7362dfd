import { rmSync } from 'node:fs';
import { DataInput } from '../../../common/writables/index.ts';
import type { IFileWriter } from './ifile-writer.ts';
import { compareBytes, SortKeys, wordAt, type Ordering } from './key-order.ts';
import { RecordReader, type FileRange, type SortedCursor } from './records.ts';

/** Sorted records, in memory or in a local file. */
export type Run = Buffer | FileRange;

export interface MergeOptions {
  readonly ordering: Ordering;
  /** The most files to read at once, since each takes a buffer. */
  readonly factor: number;
  readonly newFile: () => IFileWriter;
}

/** Of each source's sort key. */
const CACHED_BYTES = 12;

const isOnDisk = (run: Run): run is FileRange => !Buffer.isBuffer(run);

/** Equal keys keep the order of their runs; those of `last` come after all others. */
export function mergeRuns(runs: Run[], options: MergeOptions, last?: SortedCursor): SortedCursor {
  const merged = new Set<Run>();
  while (runs.filter(isOnDisk).length > options.factor) {
    runs = neighbours(runs, options.factor).map((group) => {
      const file = options.newFile();
      file.copy(mergeRuns(group, options));
      const run = { path: file.path, offset: 0, length: file.endSegment().storedLength };
      for (const used of group.filter(isOnDisk)) if (merged.delete(used)) rmSync(used.path);
      merged.add(run);
      return run;
    });
  }
  const cursors: SortedCursor[] = runs.map((run) => new RecordReader(run));
  if (last) cursors.push(last);
  return cursors.length === 1 ? cursors[0] : new Merge(cursors, options.ordering);
}

function neighbours(runs: Run[], filesInEach: number): Run[][] {
  const groups: Run[][] = [[]];
  let files = 0;
  for (const run of runs) {
    if (isOnDisk(run) && files++ === filesInEach) {
      groups.push([]);
      files = 1;
    }
    groups[groups.length - 1].push(run);
  }
  return groups;
}

/** A cursor, with the start of its sort key at hand, which settles most comparisons. */
class Source {
  sortKey = new DataInput();
  firstWord = 0;
  secondWord = 0;
  thirdWord = 0;

  constructor(
    readonly cursor: SortedCursor,
    readonly rank: number,
    private readonly sortKeys: SortKeys | undefined,
  ) {}

  next(): boolean {
    if (!this.cursor.next()) return false;
    if (this.sortKeys) {
      this.sortKey = this.sortKeys.of(this.cursor.key);
      this.firstWord = wordAt(this.sortKey, 0);
      this.secondWord = wordAt(this.sortKey, 4);
      this.thirdWord = wordAt(this.sortKey, 8);
    }
    return true;
  }
}

class Merge implements SortedCursor {
  key = new DataInput();
  value = new DataInput();
  repeats = 0;
  /** A binary heap, with the source of the least key on top. */
  private readonly heap: Source[];
  private hasStarted = false;

  constructor(
    cursors: SortedCursor[],
    private readonly ordering: Ordering,
  ) {
    const { sortKeys } = ordering;
    this.heap = cursors
      .map((cursor, rank) => new Source(cursor, rank, sortKeys && new SortKeys(sortKeys)))
      .filter((source) => source.next())
      .sort((a, b) => (this.precedes(a, b) ? -1 : 1));
  }

  next(): boolean {
    const { heap } = this;
    if (this.hasStarted && heap.length > 0) {
      const moved = heap[0].next() ? heap[0] : heap.pop();
      if (moved && heap.length > 0) this.sink(moved);
    }
    this.hasStarted = true;
    if (heap.length === 0) return false;
    const { cursor } = heap[0];
    this.key = cursor.key;
    this.value = cursor.value;
    this.repeats = cursor.repeats;
    return true;
  }

  private sink(source: Source): void {
    const { heap } = this;
    let place = 0;
    for (let child = 1; child < heap.length; child = 2 * place + 1) {
      if (child + 1 < heap.length && this.precedes(heap[child + 1], heap[child])) child++;
      if (this.precedes(source, heap[child])) break;
      heap[place] = heap[child];
      place = child;
    }
    heap[place] = source;
  }

  private precedes(a: Source, b: Source): boolean {
    if (a.firstWord !== b.firstWord) return a.firstWord < b.firstWord;
    if (a.secondWord !== b.secondWord) return a.secondWord < b.secondWord;
    if (a.thirdWord !== b.thirdWord) return a.thirdWord < b.thirdWord;
    const order = this.ordering.sortKeys
      ? compareBytes(a.sortKey, b.sortKey, CACHED_BYTES)
      : this.ordering.compare(a.cursor.key, b.cursor.key);
    return order === 0 ? a.rank < b.rank : order < 0;
  }
}
