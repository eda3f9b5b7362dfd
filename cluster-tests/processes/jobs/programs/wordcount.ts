import { defineJob, Int, sum, Text, tokenize } from 'tusker';
import { check } from './check.ts';

export default defineJob({
  mapOutput: { key: Text, value: Int },
  map(_offset, line: string, context) {
    check(line);
    for (const word of tokenize(line)) context.write(word, 1);
  },
  combine: sum,
  reduce: sum,
});
