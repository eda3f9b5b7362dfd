// How often two words stand near each other in a line, by the "pairs" method: the pair is the key.
import { Long, Text, defineJob, struct, sum, tokenize } from 'tusker';
import { wholeNumber } from './support/parameters.ts';

export default defineJob((conf) => {
  const window = wholeNumber('cooccurrence.window', conf.get('cooccurrence.window') ?? '2');
  return defineJob({
    name: 'co-occurrence',
    mapOutput: { key: struct({ word: Text, neighbour: Text }), value: Long },
    map(_offset, line, context) {
      const words = tokenize(line);
      words.forEach((word, index) => {
        for (const neighbour of words.slice(index + 1, index + 1 + window)) {
          context.write({ word, neighbour }, 1);
          context.write({ word: neighbour, neighbour: word }, 1);
        }
      });
    },
    combine: sum,
    reduce: sum,
  });
});
