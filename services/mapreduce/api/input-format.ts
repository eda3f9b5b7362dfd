import type { JobContext, TaskContext } from './context.ts';

/** Why a split ends where it does. The first four name what set the size of a file's splits. */
export type SplitReason =
  | 'blockSize'
  | 'maxSize'
  | 'minSize'
  | 'mapCount'
  /** The file's last, which is no longer than the others, or is longer by a tenth at most. */
  | 'remainder'
  | 'slop'
  | 'smallFile'
  | 'unsplittable'
  | 'lineCount'
  | 'combined';

/** The input of one map task. It travels as JSON, so it holds plain data only. */
export interface InputSplit {
  /** Roughly how much work it is, in bytes. */
  readonly length: number;
  /** The nodes on which it is local. */
  readonly hosts: readonly string[];
  /** For the console. */
  readonly reason?: SplitReason;
}

export interface FileSplit extends InputSplit {
  /** A full URI. */
  readonly path: string;
  readonly start: number;
}

/** Records that are already in memory, so that a task waits once for each block and never for a record. */
export interface RecordBlock<K, V> {
  /** How much of the split has been read with this block, from 0 to 1. */
  readonly progress: number;
  /** Called once, before the next block is asked for. */
  forEach(visit: (key: K, value: V) => void): void;
}

export interface InputFormat<K, V, Split extends InputSplit = InputSplit> {
  /** Runs in the client, at submission. */
  splits(context: JobContext): Promise<Split[]>;
  /** Runs in the map task; usually an async generator. */
  read(split: Split, context: TaskContext): AsyncIterable<RecordBlock<K, V>> | Iterable<RecordBlock<K, V>>;
}
