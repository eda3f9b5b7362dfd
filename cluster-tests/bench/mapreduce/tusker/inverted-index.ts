import { defineJob, Int, Text, tokenize } from 'tusker';

export default defineJob({
  mapOutput: { key: Text, value: Int },
  output: { key: Text, value: Text },
  map(_offset, line, context) {
    const [document, text] = line.split('\t');
    const number = Number(document);
    for (const word of tokenize(text)) context.write(word, number);
  },
  reduce(word, documents, context) {
    context.write(word, [...new Set(documents)].sort((a, b) => a - b).join(','));
  },
});
