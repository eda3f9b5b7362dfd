import { Byte, oneOf, struct, type Writable } from '../../common/writables/index.ts';
import type { Context } from './context.ts';
import { defineJob, type Job, type JobDefinition, type Values } from './job.ts';
import { multipleInputs, type InputSource } from './multiple-inputs.ts';
import { OneWalk } from './one-walk.ts';
import type { OutputFormat, RecordTypes } from './output-format.ts';
import { stageOf } from './stages.ts';

export interface JoinSide<KeyIn, ValueIn, K, V> extends InputSource<KeyIn, ValueIn> {
  readonly value: Writable<V>;
  /** Writes each record under its join key. */
  readonly map: NoInfer<(key: KeyIn, value: ValueIn, context: Context<K, V>) => void>;
}

export interface Join<K, Left, Right, KeyOut, ValueOut, LeftKey, LeftIn, RightKey, RightIn> extends Pick<
  JobDefinition,
  'name' | 'conf' | 'reducers'
> {
  readonly key: Writable<K>;
  /** The side with fewer records for each key: those of one key are held in memory. */
  readonly left: JoinSide<LeftKey, LeftIn, K, Left>;
  readonly right: JoinSide<RightKey, RightIn, K, Right>;
  readonly output: RecordTypes<KeyOut, ValueOut>;
  readonly outputFormat?: NoInfer<OutputFormat<KeyOut, ValueOut>>;
  /** Called for every key of either side, so it can make an inner or an outer join. */
  readonly join: NoInfer<
    (key: K, left: Left[], right: Values<Right>, context: Context<KeyOut, ValueOut>) => void
  >;
}

/** A job that tags the records of two inputs, and brings those with the same key together. */
export function reduceSideJoin<
  K,
  Left,
  Right,
  KeyOut,
  ValueOut,
  LeftKey = number,
  LeftIn = string,
  RightKey = number,
  RightIn = string,
>(definition: Join<K, Left, Right, KeyOut, ValueOut, LeftKey, LeftIn, RightKey, RightIn>): Job;
export function reduceSideJoin({
  key,
  left,
  right,
  join,
  ...rest
}: Join<unknown, unknown, unknown, unknown, unknown, unknown, unknown, unknown, unknown>): Job {
  const SidedKey = struct({ key, side: Byte });
  const maps = { left: stageOf(left.map, 'left map').each, right: stageOf(right.map, 'right map').each };
  return defineJob({
    ...rest,
    inputFormat: multipleInputs({ left, right }),
    mapOutput: { key: SidedKey, value: oneOf({ left: left.value, right: right.value }) },
    partitionBy: SidedKey.by('key'),
    groupBy: SidedKey.by('key'),
    map: {
      setup(context) {
        const writingAs = (tag: 'left' | 'right', side: number): Context<unknown, unknown> => ({
          ...context,
          write: (key, value) => context.write({ key, side }, { tag, value }),
        });
        return { left: writingAs('left', 0), right: writingAs('right', 1) };
      },
      each: (key, { tag, value }, _context, contexts) => maps[tag](key, value, contexts[tag], undefined),
    },
    reduce({ key }, values, context) {
      const lefts = [];
      let next = values.next();
      for (; !next.done && next.value.tag === 'left'; next = values.next()) lefts.push(next.value.value);
      return join(key, lefts, new Untagged(next, values), context);
    },
  });
}

/** What is left of a key's values, from `first` on, without their tags. */
class Untagged<V> extends OneWalk<V> {
  constructor(
    private first: IteratorResult<{ value: V }> | undefined,
    private readonly rest: Iterator<{ value: V }>,
  ) {
    super();
  }

  next(): IteratorResult<V> {
    const next = this.first ?? this.rest.next();
    this.first = undefined;
    if (!next.done) return { value: next.value.value, done: false };
    this.wasWalked = true;
    return next;
  }
}
