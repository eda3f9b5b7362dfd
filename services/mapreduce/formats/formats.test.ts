import { expect, test } from 'vitest';
import { Int, Long, Null, Text, defineJob, testJob } from '../api/index.ts';
import { inputPaths } from '../api/settings.ts';
import {
  combineFileInput,
  generatedInput,
  keyValueTextInput,
  lazyOutput,
  nLineInput,
  nullOutput,
  textInput,
  textOutput,
} from './index.ts';
import { workspace } from './test-support/workspace.ts';

const copying = (inputFormat, key) =>
  defineJob({ reducers: 0, inputFormat, mapOutput: { key, value: Text } });
const partsOf = ({ files }) =>
  Object.entries(files)
    .filter(([name]) => name !== '_SUCCESS')
    .map(([, text]) => text);

test('key-value input cuts each line at its first separator', async () => {
  const job = copying(keyValueTextInput(), Text);
  const { records } = await testJob(job, '\ufeffa\tb\tc\r\nno tab\n\tv\n');
  expect(records).toEqual([
    ['a', 'b\tc'],
    ['no tab', ''],
    ['', 'v'],
  ]);
  const conf = { 'key.value.separator.in.input.line': '，' };
  expect((await testJob(job, '键，值，值', { conf })).records).toEqual([['键', '值，值']]);
});

test.each([
  [
    2,
    'a\nb\r\nc\rd\n\ne',
    [
      ['a', 'b'],
      ['c', 'd'],
      ['', 'e'],
    ],
  ],
  [1, '\ufeffa\r\n\r\nb\r\n', [['a'], [''], ['b']]],
  [1, '\na\nb\n', [['', 'a'], ['b']]],
  [3, '', []],
])('N-line input gives each map %i of the lines of %j', async (lines, text, expected) => {
  const result = await testJob(copying(nLineInput(lines), Long), text);
  expect(
    partsOf(result)
      .map((part) => [...part.matchAll(/\t(.*)\n/g)].map(([, line]) => line))
      .sort(),
  ).toEqual(expected.sort());
});

test('N-line input refuses a compressed file', async () => {
  await expect(testJob(copying(nLineInput(), Long), { 'a.gz': '' })).rejects.toThrow(
    'cannot be split by lines',
  );
});

test('combined input packs small files, and tells the mapper which one it is in', async () => {
  const files = Object.fromEntries([...'abcde'].map((name) => [name, `line ${name}\n`]));
  const job = defineJob({
    reducers: 0,
    inputFormat: combineFileInput(textInput()),
    mapOutput: { key: Text, value: Text },
    map: (_offset, line, context) => context.write(context.conf.get('map.input.file').at(-1), line),
  });
  expect(partsOf(await testJob(job, files))).toHaveLength(1);
  const limited = await testJob(job, files, { conf: { 'mapred.max.split.size': 21 } });
  expect(partsOf(limited)).toEqual(['a\tline a\nb\tline b\nc\tline c\n', 'd\tline d\ne\tline e\n']);
});

test('combined input keeps the parts of one node together', async () => {
  const parts = ['x', 'y', 'x', 'y'].map((host, start) => ({ path: '/f', start, length: 10, hosts: [host] }));
  const context = workspace().contextFor({ [inputPaths.key]: '/f', 'mapred.max.split.size': 20 });
  const splits = await combineFileInput({ splits: async () => parts }).splits(context);
  expect(splits.map(({ hosts, length }) => [hosts, length])).toEqual([
    [['x'], 20],
    [['y'], 20],
  ]);
});

test.each([
  [20_000, 3, 3],
  [2, 5, 2],
  [0, 2, 1],
])('generated input gives each of %i numbers once, asked for %i maps', async (count, maps, expectedMaps) => {
  const job = defineJob({
    reducers: 0,
    inputFormat: generatedInput(count, maps),
    mapOutput: { key: Int, value: Null },
  });
  const result = await testJob(job, '');
  expect(result.records.map(([key]) => key).sort((a, b) => a - b)).toEqual([...Array(count).keys()]);
  expect(partsOf(result)).toHaveLength(expectedMaps);
});

const toLastOfThree = (outputFormat) =>
  defineJob({ reducers: 3, mapOutput: { key: Long, value: Text }, partitionBy: () => 2, outputFormat });

test('lazy output leaves no empty file, and loses no record', async () => {
  const { files } = await testJob(toLastOfThree(lazyOutput(textOutput())), 'a\nb\n');
  expect(files).toEqual({ _SUCCESS: '', 'part-r-00002': '0\ta\n2\tb\n' });
});

test('null output needs no directory, and its records are counted', async () => {
  const counters = await workspace({ in: 'a\nb\n' }).run(toLastOfThree(nullOutput()), 'in');
  expect(counters['org.apache.hadoop.mapreduce.TaskCounter'].REDUCE_OUTPUT_RECORDS).toBe(2);
});
