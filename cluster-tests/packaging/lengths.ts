// Counts words by their length.
import { Int, defineJob, sum, tokenize } from 'tusker';

export default defineJob({
  mapOutput: { key: Int, value: Int },
  map(_offset, line, context) {
    for (const word of tokenize(line)) context.write(word.length, 1);
  },
  reduce: sum,
});
