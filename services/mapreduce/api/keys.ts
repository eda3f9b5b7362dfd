import type { DataInput, KeyHash, SortKeyOrder, Writable } from '../../common/writables/index.ts';
import type { JobContext } from './context.ts';

/** Compares serialised keys. It may move both inputs. */
export interface RawComparator {
  compareRaw(a: DataInput, b: DataInput): number;
}

/** From the slowest to the fastest: on values, on serialised keys, or by sort keys. A Writable is the last. */
export type KeyOrder<K> = ((a: K, b: K) => number) | RawComparator | SortKeyOrder;

/** Gives a serialised key's reducer. It may move the input. */
export type RawPartition = (key: DataInput) => number;

export interface PartitionContext<K> extends JobContext {
  readonly partitions: number;
  readonly keyType: Writable<K>;
  readonly sortBy: KeyOrder<K>;
}

export interface RecordChoice {
  /** Asked once for each record, in order. */
  readonly isChosen: () => boolean;
  /** Reading stops when this many have been chosen. */
  readonly limit: number;
}

export interface SamplingContext<K> extends PartitionContext<K> {
  readonly splitCount: number;
  /** Runs the job's map over the chosen records of one split, and hands over each key that it writes. */
  mapSample(split: number, choice: RecordChoice, onKey: (key: K) => void): Promise<void>;
}

/** A partitioner that needs no decoded key. */
export interface RawPartitioner {
  /** Runs in the client, at submission. What it sets in `conf` reaches every task. */
  prepare?<K>(context: SamplingContext<K>): Promise<void>;
  /** Runs once in each map task. */
  open<K>(context: PartitionContext<K>): RawPartition;
}

export type Partitioner<K, V> = ((key: K, value: V, partitions: number) => number) | KeyHash | RawPartitioner;
