import { defineJob, Int, sum, Text, tokenize } from 'tusker';

export default defineJob({
  mapOutput: { key: Text, value: Int },
  map(_offset, line, context) {
    for (const word of tokenize(line)) context.write(word, 1);
  },
  combine: sum,
  reduce: sum,
});
