// Counts how often each word occurs. The combiner adds up within each map, so little crosses the network.
import { Int, Text, defineJob, sum, tokenize } from 'tusker';

export default defineJob({
  name: 'word count',
  mapOutput: { key: Text, value: Int },
  map(_offset, line, context) {
    for (const word of tokenize(line)) context.write(word, 1);
  },
  combine: sum,
  reduce: sum,
});
