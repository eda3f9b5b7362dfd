import type { Configuration, ConfigurationValues } from '../../common/config/configuration.ts';
import { illegalArgument } from '../../common/errors.ts';
import type { Context } from './context.ts';
import type { InputFormat, RecordBlock } from './input-format.ts';
import type { KeyOrder, Partitioner } from './keys.ts';
import { checkFields } from './known-fields.ts';
import type { OutputFormat, RecordTypes } from './output-format.ts';

/** A function with a beginning and an end. What `setup` returns is the state of one task. */
export interface Stage<Key, Value, Out, State> {
  readonly setup?: (context: Out) => State | Promise<State>;
  readonly each: (key: Key, value: Value, context: Out, state: NoInfer<State>) => void;
  readonly cleanup?: (context: Out, state: NoInfer<State>) => void | Promise<void>;
}

/** A stage, or just its `each`. */
export type Step<Key, Value, Out, State = unknown> =
  ((key: Key, value: Value, context: Out) => void) | Stage<Key, Value, Out, State>;

/** Takes over a task's whole loop, for code that must wait between records, as on a child process. */
export interface Runner<Input, Out> {
  readonly run: (input: Input, context: Out) => Promise<void>;
}

/** A key's values, which can be walked once. */
export type Values<V> = IterableIterator<V>;

export type Mapper<KeyIn, ValueIn, K, V, State = unknown> = Step<KeyIn, ValueIn, Context<K, V>, State>;

export type Reducer<K, V, KeyOut = K, ValueOut = V, State = unknown> = Step<
  K,
  Values<V>,
  Context<KeyOut, ValueOut>,
  State
>;

export interface JobDefinition<
  KeyIn = unknown,
  ValueIn = unknown,
  K = unknown,
  V = unknown,
  KeyOut = K,
  ValueOut = V,
  MapState = unknown,
  CombineState = unknown,
  ReduceState = unknown,
> {
  readonly name?: string;
  /** Defaults for this job, which `-D` and the site files override. */
  readonly conf?: ConfigurationValues;
  /** 0 makes the job map-only. Left out, `mapreduce.job.reduces` decides. */
  readonly reducers?: number;

  /** By default lines of text, keyed by their offsets. */
  readonly inputFormat?: InputFormat<KeyIn, ValueIn>;
  readonly mapOutput: RecordTypes<K, V>;
  /** By default the same as `mapOutput`. */
  readonly output?: RecordTypes<KeyOut, ValueOut>;
  /** By default lines of text: key, tab, value. */
  readonly outputFormat?: NoInfer<OutputFormat<KeyOut, ValueOut>>;

  /** By default it passes records on unchanged. */
  readonly map?:
    | Mapper<NoInfer<KeyIn>, NoInfer<ValueIn>, NoInfer<K>, NoInfer<V>, MapState>
    | NoInfer<Runner<AsyncIterable<RecordBlock<KeyIn, ValueIn>>, Context<K, V>>>;
  /** It runs inside the map's `write`, on each sorted run, so its setup and cleanup cannot be async. */
  readonly combine?: Reducer<NoInfer<K>, NoInfer<V>, NoInfer<K>, NoInfer<V>, CombineState>;
  /** By default it passes records on unchanged, which sorts them. */
  readonly reduce?:
    | Reducer<NoInfer<K>, NoInfer<V>, NoInfer<KeyOut>, NoInfer<ValueOut>, ReduceState>
    | NoInfer<Runner<Iterable<[key: K, values: Values<V>]>, Context<KeyOut, ValueOut>>>;

  /** By default the key's hash. */
  readonly partitionBy?: NoInfer<Partitioner<K, V>>;
  /** By default the order of the key's type. */
  readonly sortBy?: NoInfer<KeyOrder<K>>;
  /** Which neighbouring keys go to one call of `reduce`. By default those that `sortBy` finds equal. */
  readonly groupBy?: NoInfer<KeyOrder<K>>;
}

const JOB_FIELDS = Object.keys({
  ...{ name: true, conf: true, reducers: true },
  ...{ inputFormat: true, mapOutput: true, output: true, outputFormat: true },
  ...{ map: true, combine: true, reduce: true, partitionBy: true, sortBy: true, groupBy: true },
} satisfies Record<keyof JobDefinition, true>);

export interface Job {
  /** Called in the client, and again in each task. */
  readonly define: (conf: Configuration) => JobDefinition;
}

/** Takes a definition, or a function that makes the job from its configuration: `(conf) => defineJob(...)`. */
export function defineJob<
  K,
  V,
  KeyIn = number,
  ValueIn = string,
  KeyOut = K,
  ValueOut = V,
  MapState = undefined,
  CombineState = undefined,
  ReduceState = undefined,
>(
  definition:
    | JobDefinition<KeyIn, ValueIn, K, V, KeyOut, ValueOut, MapState, CombineState, ReduceState>
    | ((conf: Configuration) => Job),
): Job {
  if (typeof definition === 'function') {
    return {
      define(conf) {
        const job = definition(conf);
        if (!isJob(job))
          throw illegalArgument('A function given to defineJob must return defineJob({ ... })');
        return job.define(conf);
      },
    };
  }
  checkFields(definition, JOB_FIELDS, 'A job');
  for (const field of ['inputFormat', 'outputFormat'] as const) {
    if (typeof definition[field] === 'function') {
      throw illegalArgument(`A job's ${field} is a function that must be called: add () after its name`);
    }
  }
  // The types have been checked against each other; the runtime only passes values along.
  return { define: () => definition as JobDefinition };
}

export function isJob(value: unknown): value is Job {
  return typeof (value as Partial<Job> | null | undefined)?.define === 'function';
}
