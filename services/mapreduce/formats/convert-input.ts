import type { TaskContext } from '../api/context.ts';
import type { InputFormat, InputSplit } from '../api/input-format.ts';

type Visit<K, V> = (key: K, value: V) => void;

/** A format with the splits of `format`, whose records pass through a converter on their way to the mapper. */
export function convertInput<KeyIn, ValueIn, K, V, Split extends InputSplit>(
  format: InputFormat<KeyIn, ValueIn, Split>,
  converterFor: (visit: Visit<K, V>, context: TaskContext, split: Split) => Visit<KeyIn, ValueIn>,
): InputFormat<K, V, Split> {
  return {
    splits: (context) => format.splits(context),
    async *read(split, context) {
      for await (const block of format.read(split, context)) {
        yield {
          progress: block.progress,
          forEach: (visit) => block.forEach(converterFor(visit, context, split)),
        };
      }
    },
  };
}
