// WordCount with in-mapper combining: each map keeps its own totals, and writes them out when it has too many.
import { Int, Text, defineJob, sum, tokenize, type Emitter } from 'tusker';
import { wholeNumber } from './support/parameters.ts';

function flush(context: Emitter<string, number>, counts: Map<string, number>): void {
  for (const [word, count] of counts) context.write(word, count);
  counts.clear();
}

export default defineJob((conf) => {
  const limit = wholeNumber('flush.limit', conf.get('flush.limit') ?? '50000');
  return defineJob({
    name: 'word count in the mapper',
    mapOutput: { key: Text, value: Int },
    map: {
      setup: () => new Map<string, number>(),
      each(_offset, line, context, counts) {
        for (const word of tokenize(line)) counts.set(word, (counts.get(word) ?? 0) + 1);
        if (counts.size >= limit) flush(context, counts);
      },
      cleanup: flush,
    },
    reduce: sum,
  });
});
