import type { Configuration } from '../../common/config/configuration.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import type { Counter } from './counters.ts';
import type { InputSplit } from './input-format.ts';
import type { NamedOutput } from './output-format.ts';

export interface JobContext {
  readonly conf: Configuration;
  readonly fileSystems: FileSystems;
}

export type TaskKind = 'map' | 'reduce';

export interface TaskContext extends JobContext {
  readonly attemptId: string;
  readonly kind: TaskKind;
  /** The task's number among the job's maps, or among its reduces. */
  readonly partition: number;
  /** What a map task reads. */
  readonly split: InputSplit | undefined;
  /** A local directory, which holds the cache files under their link names. */
  readonly workDirectory: string;
  /** Aborts when the attempt is killed or has failed. */
  readonly signal: AbortSignal;

  /** Keep the result where it is used for every record. */
  counter(group: string, name: string): Counter;
  setStatus(text: string): void;
  /** Says that the task is alive. Reading and writing records say so too. */
  progress(): void;
  /** The local path of a file or unpacked archive in the DistributedCache, by its link name. */
  cacheFile(name: string): string;
}

export interface Emitter<K, V> {
  /** Serialises both at once, so the caller may change or reuse them. */
  readonly write: (key: K, value: V) => void;
}

/** What a map, combine or reduce function is handed. */
export interface Context<K, V> extends TaskContext, Emitter<K, V> {
  /** Writes to further files beside the part files. */
  output<OutKey, OutValue>(output: NamedOutput<OutKey, OutValue>): Emitter<OutKey, OutValue>;
  /** Hands what was written to the output format. Only a `run` function has a use for it, as backpressure. */
  flush(): Promise<void>;
}
