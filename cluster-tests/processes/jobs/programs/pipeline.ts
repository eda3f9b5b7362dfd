// Two jobs side by side and a third after both, with a shipped file and a shipped archive.
import { readFileSync } from 'node:fs';
import { defineJob, Int, sum, Text, tokenize } from 'tusker';

export const keep = defineJob((conf) =>
  defineJob({
    mapOutput: { key: Text, value: Int },
    map: {
      setup: () => new Set(tokenize(readFileSync(conf.get('keep.list'), 'utf8'))),
      each(_offset, line, context, wanted) {
        for (const word of tokenize(line)) if (wanted.has(word)) context.write(word, 1);
      },
    },
    reduce: sum,
  }),
);

export const merge = defineJob({
  mapOutput: { key: Text, value: Int },
  map(_offset, line, context) {
    const [word, count] = line.split('\t');
    context.counter('pipeline', 'merged').increment();
    context.write(word, Number(count));
  },
  reduce: sum,
});

export async function main({ args: [input, output], runAll, print }) {
  const { merged } = await runAll({
    merged: { job: merge, input: [`${output}-a`, `${output}-b`], output, after: ['a', 'b'] },
    a: { job: keep, input, output: `${output}-a`, conf: { 'keep.list': 'list' } },
    b: { job: keep, input, output: `${output}-b`, conf: { 'keep.list': 'unpacked/inner.txt' } },
  });
  print(`merged ${merged.counter('pipeline', 'merged')}`);
}
