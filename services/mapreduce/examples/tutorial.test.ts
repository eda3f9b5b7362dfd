// The inputs, outputs and counters that courses print for these jobs.
import { expect, test } from 'vitest';
import { runExample } from './test-support/run-example.ts';

const WORDS = 'ABC DEF AED\nDIE EIL ABC\nJFIE ABC DEF\n';
const COUNTS = ['ABC\t3', 'AED\t1', 'DEF\t2', 'DIE\t1', 'EIL\t1', 'JFIE\t1'];

test.each(['wordcount', 'wordcount-in-mapper'])('%s', async (name) => {
  expect((await runExample(`${name} in out`, { in: WORDS })).lines).toEqual(COUNTS);
});

test('in-mapper combining writes each word once, until the limit makes it flush', async () => {
  const run = (settings) => runExample('wordcount-in-mapper in out', { in: WORDS }, settings);
  expect((await run({})).jobs[0].MAP_OUTPUT_RECORDS).toBe(6);
  const flushing = await run({ 'flush.limit': 2 });
  expect(flushing.jobs[0].MAP_OUTPUT_RECORDS).toBe(9);
  expect(flushing.lines).toEqual(COUNTS);
});

test('the record counters of a word count with no combiner', async () => {
  const oneLineAtATime = { 'flush.limit': 1 };
  const { jobs, lines } = await runExample(
    'wordcount-in-mapper in out',
    { in: 'hello you\nhello me\n' },
    oneLineAtATime,
  );
  expect(`${lines.join('\n')}\n`).toHaveLength(19);
  expect(jobs[0]).toMatchObject({
    MAP_INPUT_RECORDS: 2,
    MAP_OUTPUT_RECORDS: 4,
    MAP_OUTPUT_BYTES: 35,
    MAP_OUTPUT_MATERIALIZED_BYTES: 49,
    REDUCE_INPUT_RECORDS: 4,
    REDUCE_INPUT_GROUPS: 3,
    REDUCE_OUTPUT_RECORDS: 3,
  });
});

test('partitioner', async () => {
  const input = 'I like java\nI like scala\nI like python\nI hate hadoop\n';
  expect((await runExample('partitioner in out', { in: input })).parts).toEqual({
    'part-r-00000': 'hadoop\t1\nhate\t1\njava\t1\nlike\t3\npython\t1\nscala\t1\n',
    'part-r-00001': 'I\t4\n',
  });
});

test('secondarysort', async () => {
  const input =
    'A 1 r1994\nB 2 r1995\nC 1 r1998\nB 1 r1992\nA 3 r1994\nC 2 r1992\nA 2 r1995\nC 3 r1996\nB 3 r1998\n';
  const expected = [
    'C\t(1,r1998) (2,r1992) (3,r1996)',
    'B\t(1,r1992) (2,r1995) (3,r1998)',
    'A\t(1,r1994) (2,r1995) (3,r1994)',
  ];
  expect((await runExample('secondarysort in out', { in: input })).lines).toEqual(expected);
  const spread = await runExample('secondarysort in out', { in: input }, { 'mapreduce.job.reduces': 3 });
  expect(spread.lines.sort().reverse()).toEqual(expected);
});

test('topk, which also keeps equal scores', async () => {
  const input = 'A 39\nHello 34\nK 93\nB 123\nPerson 99\nD 3023\nC 39\n';
  const top = async (k) => (await runExample('topk in out', { in: input }, { 'top.k': k })).lines;
  expect(await top(3)).toEqual(['Person\t99', 'B\t123', 'D\t3023']);
  expect((await top(6)).slice(0, 3)).toEqual(['C\t39', 'A\t39', 'K\t93']);
});

test('pi 10 100', async () => {
  const { printed } = await runExample('pi 10 100');
  expect(printed.at(-1)).toBe('Estimated value of Pi is 3.14800000000000000000');
});
