import { truncateSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defineJob, Long, Text } from '../api/index.ts';
import { fileSplits } from './file-input.ts';
import { workspace } from './test-support/workspace.ts';

const MB = 2 ** 20;
const listLines = defineJob({ mapOutput: { key: Long, value: Text } });

async function linesOf(files, conf = {}, input = 'in') {
  const space = workspace(files);
  await space.run(listLines, input, 'out', conf);
  return space.parts()['part-r-00000'];
}

test.each([
  [40 * MB, [32 * MB, 8 * MB]],
  [Math.round(32.1 * MB), [Math.round(32.1 * MB)]],
  [0, [0]],
])('a local file of %i bytes is cut at 32 MB into %j', async (size, lengths) => {
  const space = workspace({ in: '' });
  truncateSync(space.at('in'), size);
  const splits = await fileSplits(space.contextFor({ 'mapred.input.dir': space.at('in') }));
  expect(splits.map(({ length }) => length)).toEqual(lengths);
});

test('every line is read once, with its offset, at any split size', async () => {
  const line = fc.tuple(fc.constantFrom('a', '中文', '😀 b', ' '), fc.constantFrom('\n', '\r\n', '\r'));
  const property = fc.asyncProperty(
    fc.array(line, { minLength: 1, maxLength: 5 }),
    fc.constantFrom('', '\ufeff'),
    fc.integer({ min: 1, max: 9 }),
    async (lines, mark, splitSize) => {
      const before = (index) => mark + lines.slice(0, index).flat().join('');
      const expected = lines.map(
        ([text], index) => `${index && Buffer.byteLength(before(index))}\t${text}\n`,
      );
      const conf = { 'mapred.max.split.size': splitSize };
      expect(await linesOf({ in: before(lines.length) }, conf)).toBe(expected.join(''));
    },
  );
  await fc.assert(property, { numRuns: 20 });
});

test('hidden files and unfinished uploads are not input', async () => {
  const files = { 'in/a': 'whole', 'in/_log': 'x', 'in/.b': 'x', 'in/c._COPYING_': 'hal' };
  expect(await linesOf(files)).toBe('0\twhole\n');
});

const GBK = Buffer.from('6f6b0ad6d0cec40a', 'hex');

test('GBK is read once it is named, and replaced only on request', async () => {
  expect(await linesOf({ in: GBK }, { 'mapreduce.input.encoding': 'gbk' })).toBe('0\tok\n3\t中文\n');
  expect(await linesOf({ in: GBK }, { 'mapreduce.input.encoding.errors': 'replace' })).toContain('\ufffd');
});

test.each([
  ['in', GBK, {}, /in is not UTF-8 at byte 3.*mapreduce\.input\.encoding=gbk/],
  ['in', Buffer.from('\ufeffa\n', 'utf16le'), {}, /in is UTF-16/],
  ['in', 'a;b', { 'textinputformat.record.delimiter': ';' }, /record\.delimiter is not supported/],
  ['in.tar.gz', '', {}, /unpack it first/],
])('%s holding %o with %o is refused', async (name, content, conf, reason) => {
  await expect(linesOf({ [name]: content }, conf, name)).rejects.toThrow(reason);
});

test('a line may have 64 MiB, and not a byte more', async () => {
  const lengths = defineJob({
    mapOutput: { key: Long, value: Long },
    map: (offset, line, context) => context.write(offset, line.length),
  });
  const space = workspace({ full: '', over: '' });
  truncateSync(space.at('full'), 64 * MB);
  truncateSync(space.at('over'), 64 * MB + 1);
  const oneSplit = { 'mapred.min.split.size': '1g' };
  await space.run(lengths, 'full', 'out', oneSplit);
  expect(space.parts()).toEqual({ 'part-r-00000': `0\t${64 * MB}\n` });
  await expect(space.run(lengths, 'over', 'none', oneSplit)).rejects.toThrow(
    /The line at byte 0 of .*over is longer than the 67108864 bytes/,
  );
});
