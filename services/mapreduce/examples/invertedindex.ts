// For each word, the files that hold it and how often. The combiner and the reducer both merge such lists.
import { Long, Text, defineJob, mapOf, tokenize, type Emitter, type FileSplit } from 'tusker';

type Postings = Map<string, number>;

function merge(word: string, lists: Iterable<Postings>, context: Emitter<string, Postings>): void {
  const merged: Postings = new Map();
  for (const list of lists) {
    for (const [file, count] of list) merged.set(file, (merged.get(file) ?? 0) + count);
  }
  context.write(word, new Map([...merged].sort(([a], [b]) => (a < b ? -1 : 1))));
}

export default defineJob({
  name: 'inverted index',
  mapOutput: { key: Text, value: mapOf(Text, Long) },
  map: {
    setup({ split }): Postings {
      const file = (split as FileSplit).path.replace(/^\w+:\/\/[^/]*/, '');
      return new Map([[file, 1]]);
    },
    each(_offset, line, context, onceInThisFile) {
      for (const word of tokenize(line)) context.write(word, onceInThisFile);
    },
  },
  combine: merge,
  reduce: merge,
});
