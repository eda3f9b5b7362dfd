import type { Writable as WritableStream } from 'node:stream';
import type { DataInput, Writable } from '../../common/writables/index.ts';
import type { JobContext, TaskContext } from './context.ts';

export interface RecordTypes<K, V> {
  readonly key: Writable<K>;
  readonly value: Writable<V>;
}

/** Serialised records, one at a time. `key` and `value` are re-pointed by each `next()`. */
export interface RecordCursor {
  readonly key: DataInput;
  readonly value: DataInput;
  next(): boolean;
}

export interface OutputContext<K = unknown, V = unknown> {
  readonly task: TaskContext;
  /** `types.key.read(records.key)` gives a record's key. */
  readonly types: {
    readonly key: Omit<Writable<K>, 'write'>;
    readonly value: Omit<Writable<V>, 'write'>;
  };
  /** Creates this output's file, such as `part-r-00000` + `extension`, where it is committed with the task. */
  createFile(extension?: string): Promise<WritableStream>;
}

export interface RecordWriter {
  /** Takes a batch of about a megabyte, which is valid until the call ends. */
  write(records: RecordCursor): Promise<void> | void;
  close(): Promise<void> | void;
  /** After `close`, in the one attempt that may commit. If that attempt dies here, another one calls it too. */
  commit?(): Promise<void> | void;
  /** The attempt has failed, before or after `close`. Files from `createFile` are removed without it. */
  abort?(): Promise<void> | void;
}

export interface OutputFormat<K = unknown, V = unknown> {
  /** Whether the job needs an output directory, which must not exist yet. */
  readonly writesFiles: boolean;
  /** Runs in the client, at submission, and throws to refuse the job. */
  check?(context: JobContext): Promise<void> | void;
  readonly open: (context: OutputContext<K, V>) => Promise<RecordWriter> | RecordWriter;
}

export interface NamedOutput<K, V> extends RecordTypes<K, V> {
  /** Takes the place of `part` in the file's name. It may start with directories: `2024/errors`. */
  readonly name: string;
  /** Text by default. */
  readonly format?: OutputFormat<NoInfer<K>, NoInfer<V>>;
}
