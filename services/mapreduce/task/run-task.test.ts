import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { writeWhole } from '../../common/fs/whole-file.ts';
import { TASK_COUNTERS } from '../api/counters.ts';
import {
  defineJob,
  descending,
  Int,
  Long,
  Null,
  struct,
  sum,
  testJob,
  Text,
  tokenize,
} from '../api/index.ts';
import { isPermanentFailure } from './run-task.ts';

const wordCount = (more = {}) =>
  defineJob({
    mapOutput: { key: Text, value: Int },
    map(_offset, line, context) {
      for (const word of tokenize(line)) context.write(word, 1);
    },
    reduce: sum,
    ...more,
  });

const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));
const TINY = { 'mapreduce.task.io.sort.mb': 1, 'mapreduce.task.io.sort.factor': 2 };

test("the tutorial's WordCount gives its output and its record counters", async () => {
  const { files, counters } = await testJob(wordCount(), 'hello you\nhello me\n');
  expect(files).toEqual({ _SUCCESS: '', 'part-r-00000': 'hello\t2\nme\t1\nyou\t1\n' });
  expect(counters[TASK_COUNTERS]).toMatchObject({
    MAP_INPUT_RECORDS: 2,
    MAP_OUTPUT_RECORDS: 4,
    MAP_OUTPUT_BYTES: 35,
    MAP_OUTPUT_MATERIALIZED_BYTES: 49,
    COMBINE_INPUT_RECORDS: 0,
    COMBINE_OUTPUT_RECORDS: 0,
    REDUCE_INPUT_RECORDS: 4,
    REDUCE_INPUT_GROUPS: 3,
    REDUCE_OUTPUT_RECORDS: 3,
    REDUCE_SHUFFLE_BYTES: 49,
  });
});

test('a combiner sees every record once, and shrinks what is shuffled', async () => {
  const { counters } = await testJob(wordCount({ combine: sum }), 'hello you\nhello me\n');
  expect(counters[TASK_COUNTERS]).toMatchObject({
    COMBINE_INPUT_RECORDS: 4,
    COMBINE_OUTPUT_RECORDS: 3,
    REDUCE_INPUT_RECORDS: 3,
  });
});

test('any split size, reducer count and codec gives the same counts', async () => {
  const text = fc.string({
    unit: fc.constantFrom('a', 'b', '中', '😀', ' ', '\n', '\r', '\r\n'),
    maxLength: 40,
    size: 'max',
  });
  const settings = fc.record({
    'mapreduce.input.fileinputformat.split.maxsize': fc.integer({ min: 5, max: 60 }),
    'mapreduce.job.reduces': fc.integer({ min: 1, max: 3 }),
    'mapreduce.map.output.compress': fc.boolean(),
    'mapreduce.task.io.sort.mb': fc.constant(1),
  });
  await fc.assert(
    fc.asyncProperty(text, settings, fc.boolean(), async (input, conf, combines) => {
      const expected = new Map();
      for (const word of input.match(/[^ \r\n]+/g) ?? []) expected.set(word, (expected.get(word) ?? 0) + 1);
      const { records } = await testJob(wordCount(combines ? { combine: sum } : {}), input, { conf });
      expect(records.toSorted((a, b) => byBytes(a[0], b[0]))).toEqual(
        [...expected].sort((a, b) => byBytes(a[0], b[0])),
      );
    }),
    { numRuns: 15 },
  );
});

describe('with far more output than memory', () => {
  const COUNT = 150_000;
  const keyOf = (n) => `key-${(n * 7919) % 40_009}`;
  const flood = (_offset, line, context) => {
    for (let n = 0; n < COUNT; n++) context.write(keyOf(n), Number(line) * COUNT + n);
  };
  const files = { a: '0', b: '1', c: '2' };

  test('spills and merges in passes, and equal keys keep the order of map and of writing', async () => {
    const job = defineJob({
      mapOutput: { key: Text, value: Long },
      map: flood,
      reduce(key, values, context) {
        const all = [...values];
        if (all.some((n, i) => keyOf(n % COUNT) !== key || n <= all[i - 1])) throw new Error(`Wrong: ${all}`);
        context.write(key, all.length);
      },
    });
    const { records, counters } = await testJob(job, files, { conf: TINY });
    const keys = records.map(([key]) => key);
    expect(keys.join()).toBe([...new Set(keys)].sort().join());
    expect(records.reduce((total, [, count]) => total + count, 0)).toBe(3 * COUNT);
    expect(counters[TASK_COUNTERS].SPILLED_RECORDS).toBeGreaterThan(3 * 3 * COUNT);
  });

  test('combines each spill, and the merge of them', async () => {
    const job = defineJob({ mapOutput: { key: Text, value: Long }, map: flood, combine: sum, reduce: sum });
    const { records, counters } = await testJob(job, '0', { conf: { ...TINY, 'mapreduce.job.reduces': 2 } });
    expect(records.reduce((total, [, part]) => total + part, 0)).toBe((COUNT * (COUNT - 1)) / 2);
    expect(counters[TASK_COUNTERS].REDUCE_INPUT_RECORDS).toBe(40_009);
  });

  test('one call of reduce may write more than memory holds, and a record may exceed the buffer', async () => {
    const job = defineJob({
      mapOutput: { key: Null, value: Text },
      map: (_offset, _line, context) => context.write(null, 'é'.repeat(1_500_000)),
      reduce(_key, [long], context) {
        for (let n = 0; n < 4; n++) context.write(null, n + long);
      },
    });
    const { records } = await testJob(job, 'x', { conf: TINY });
    expect(records.map(([, text]) => `${text[0]} ${text.length}`)).toEqual(
      [0, 1, 2, 3].map((n) => `${n} 1500001`),
    );
  });
});

describe('keys', () => {
  const Pair = struct({ first: Text, second: descending(Int) });
  const pairs = [
    ['b', 1],
    ['a', 2],
    ['b', 3],
    ['a', -5],
    ['ab', 0],
  ];

  test.each([
    ['sort keys', Pair.by('first')],
    ['a comparator', (a, b) => byBytes(a.first, b.first)],
  ])('are sorted whole and grouped in part, by %s', async (_name, groupBy) => {
    const job = defineJob({
      mapOutput: { key: Pair, value: Int },
      output: { key: Text, value: Text },
      groupBy,
      map: (first, second, context) => context.write({ first, second }, second),
      reduce: ({ first }, values, context) => context.write(first, [...values].join()),
    });
    expect((await testJob(job, pairs)).records).toEqual([
      ['a', '2,-5'],
      ['ab', '0'],
      ['b', '3,1'],
    ]);
  });

  test('that sortBy finds equal are one group, in the combiner too', async () => {
    const sortBy = (a, b) => byBytes(b.toLowerCase(), a.toLowerCase());
    const { records } = await testJob(wordCount({ sortBy, combine: sum }), 'a B A b a c');
    expect(records).toEqual([
      ['c', 1],
      ['B', 2],
      ['a', 3],
    ]);
  });

  test('go where a partitioner sends them, even by their values', async () => {
    const job = defineJob({
      reducers: 3,
      mapOutput: { key: Text, value: Int },
      partitionBy: (_key, value) => Math.abs(value) % 2,
      combine: sum,
    });
    expect((await testJob(job, pairs)).files).toEqual({
      _SUCCESS: '',
      'part-r-00000': 'a\t2\nab\t0\n',
      'part-r-00001': 'a\t-5\nb\t4\n',
      'part-r-00002': '',
    });
  });
});

test('a map-only job keeps the order of its input, and the old API names its files plainly', async () => {
  const job = wordCount({ reducers: 0 });
  expect((await testJob(job, 'b a')).files['part-m-00000']).toBe('b\t1\na\t1\n');
  const conf = { 'mapred.mapper.new-api': false, 'mapreduce.job.maps': 1 };
  expect(Object.keys((await testJob(job, 'b a', { conf })).files).sort()).toEqual(['_SUCCESS', 'part-00000']);
});

test('a run function may wait between blocks and between groups', async () => {
  const job = defineJob({
    mapOutput: { key: Text, value: Int },
    map: {
      async run(blocks, context) {
        for await (const block of blocks) block.forEach((_offset, line) => context.write(line, 1));
      },
    },
    reduce: {
      async run(groups, context) {
        for (const [key, values] of groups) {
          await context.flush();
          sum(key, values, context);
        }
      },
    },
  });
  expect((await testJob(job, 'b\na\nb')).records).toEqual([
    ['a', 1],
    ['b', 2],
  ]);
});

test.each([
  ['an async map', { map: async () => undefined }, /must be a plain function/],
  ['no mapOutput', { mapOutput: undefined }, /names two Writables/],
  [
    'a value of the wrong type',
    { map: (_k, line, context) => context.write(line, '1') },
    /Int cannot hold '1'/,
  ],
  ['a partition out of range', { reducers: 2, partitionBy: () => 2 }, /Illegal partition 2/],
  ['an async combiner setup', { combine: { setup: async () => 0, each: sum } }, /must not return a promise/],
  [
    'a counter for every record',
    { map: (_k, _v, context) => Array.from({ length: 200 }, (_, n) => context.counter('mine', `c${n}`)) },
    /Too many counters/,
  ],
])('%s is refused for good', async (_name, change, message) => {
  const error = await testJob(wordCount(change), 'a').catch((error) => error);
  expect(error.message).toMatch(message);
  expect(isPermanentFailure(error)).toBe(true);
});

test('walking the values twice is an error, not an empty second pass', async () => {
  const reduce = (_key, values) => [[...values], [...values]];
  await expect(testJob(wordCount({ reduce }), 'a')).rejects.toThrow(/only once/);
});

test('a comparator that returns a boolean is an error, not a wrong order', async () => {
  await expect(testJob(wordCount({ sortBy: (a, b) => a > b }), 'a b')).rejects.toThrow(/returns a number/);
});

test('a lower spill threshold spills sooner', async () => {
  const spilled = async (conf) =>
    (await testJob(wordCount(), 'a b\n'.repeat(2000), { conf })).counters[TASK_COUNTERS].SPILLED_RECORDS;
  const early = await spilled({ ...TINY, 'io.sort.spill.percent': 0.01 });
  expect(early).toBeGreaterThan(await spilled(TINY));
});

test("a file that a mapper writes in its attempt's directory is committed", async () => {
  const map = {
    async setup({ conf, fileSystems }) {
      const { fs, path } = await fileSystems.resolve(`${conf.get('mapreduce.task.output.dir')}/side`);
      await writeWhole(fs, path, 'kept');
    },
    each() {},
  };
  expect((await testJob(wordCount({ map }), 'a')).files.side).toBe('kept');
});
