import type { Context } from './context.ts';
import type { Mapper, Stage, Step } from './job.ts';
import { stageOf } from './stages.ts';

interface ChainState<K, V, FirstState, NextState> {
  readonly between: Context<K, V>;
  readonly firstState: FirstState;
  readonly nextState: NextState;
}

/**
 * Feeds what a mapper or reducer writes straight to a mapper, within one task and with no serialising.
 * The result is a step of the same kind as `first`, so chains nest.
 */
export function chain<KeyIn, ValueIn, K, V, KeyOut, ValueOut, FirstState, NextState>(
  first: Step<KeyIn, ValueIn, Context<K, V>, FirstState>,
  next: Mapper<K, V, KeyOut, ValueOut, NextState>,
): Stage<KeyIn, ValueIn, Context<KeyOut, ValueOut>, ChainState<K, V, FirstState, NextState>> {
  const head = stageOf(first, 'chained step');
  const tail = stageOf(next, 'chained step');
  return {
    async setup(context) {
      const nextState = (await tail.setup?.(context)) as NextState;
      const between = { ...context, write: (key: K, value: V) => tail.each(key, value, context, nextState) };
      return { between, nextState, firstState: (await head.setup?.(between)) as FirstState };
    },
    each: (key, value, _context, { between, firstState }) => head.each(key, value, between, firstState),
    async cleanup(context, { between, firstState, nextState }) {
      await head.cleanup?.(between, firstState);
      await tail.cleanup?.(context, nextState);
    },
  };
}
