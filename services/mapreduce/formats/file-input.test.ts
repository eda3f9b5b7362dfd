import { expect, test } from 'vitest';
import { fileSplits } from './file-input.ts';
import { workspace } from './test-support/workspace.ts';

const MAX = 'mapreduce.input.fileinputformat.split.maxsize';
const MIN = 'mapreduce.input.fileinputformat.split.minsize';

test.each([
  ['a', 250, { [MAX]: 100 }, ['maxSize', 'maxSize', 'remainder']],
  ['a', 200, { [MAX]: 100 }, ['maxSize', 'maxSize']],
  ['a', 205, { [MAX]: 100 }, ['maxSize', 'slop']],
  ['a', 250, { [MAX]: 100, [MIN]: 200 }, ['minSize', 'remainder']],
  ['a', 250, {}, ['smallFile']],
  ['a.gz', 250, { [MAX]: 100 }, ['unsplittable']],
])('the splits of %s, of %i bytes, say why they end under %j', async (name, length, settings, reasons) => {
  const space = workspace({ [name]: 'x'.repeat(length) });
  const splits = await fileSplits(space.contextFor({ 'mapred.input.dir': space.at(name), ...settings }));
  expect(splits.map(({ reason }) => reason)).toEqual(reasons);
});
