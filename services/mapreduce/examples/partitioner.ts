// WordCount with its own partitioner: the word "I" goes to the second reducer, and all others to the first.
import { Long, Text, defineJob, sum, tokenize } from 'tusker';

export default defineJob({
  name: 'custom partitioner',
  reducers: 2,
  mapOutput: { key: Text, value: Long },
  map(_offset, line, context) {
    for (const word of tokenize(line)) context.write(word, 1);
  },
  partitionBy: (word) => (word.toUpperCase() === 'I' ? 1 : 0),
  reduce: sum,
});
