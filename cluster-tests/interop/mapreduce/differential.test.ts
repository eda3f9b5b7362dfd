import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchDirectory, succeed, tusker } from '../../support/cluster.ts';
import { filesIn, runLocally, useHadoop } from './support/hadoop-peer.ts';
import { kindOf, randomJob } from './support/random-jobs.ts';

const FIRST_SEED = Number(process.env.TUSKER_TEST_SEED ?? 1);
const SEED_COUNT = Number(process.env.TUSKER_TEST_RUNS ?? 25);

const COMPARED_COUNTERS =
  /^\s*((?:Map|Combine|Reduce) (?:input|output) (?:records|groups)|Map output bytes|Shuffled Maps |Test words)=(\d+)$/gm;
const COMMANDS = { wordcount: ['example', 'wordcount'], streaming: ['mapred', 'streaming'] };

const hadoop = useHadoop();

/** A counter at zero may be listed or not. */
const countersIn = (printed) =>
  Object.fromEntries(
    [...printed.matchAll(COMPARED_COUNTERS)]
      .map(([, name, value]) => [name, value])
      .filter(([, value]) => value > 0),
  );

const seeds = Array.from({ length: SEED_COUNT }, (_, index) => FIRST_SEED + index);

test.each(seeds.map((seed) => [seed, kindOf(seed)]))(
  'seed %i, %s: the part files and the record counters are the same',
  async (seed) => {
    const [input, theirs, ours] = ['in', 'theirs', 'ours'].map((name) => join(scratchDirectory(), name));
    const { program, argsFor } = await randomJob(seed, input);
    const [theirCounters, ourCounters] = await Promise.all([
      hadoop(program, ...argsFor(theirs)).then(countersIn),
      runLocally(COMMANDS[program], argsFor(ours)).then(countersIn),
    ]);
    const job = argsFor('OUT').join(' ');
    expect(await filesIn(ours), job).toEqual(await filesIn(theirs));
    expect(theirCounters).toHaveProperty(['Map input records']);
    expect(ourCounters, job).toEqual(theirCounters);
  },
);

test('splits of three bytes, which cut through line ends and characters, change no count', async () => {
  const [input, theirs, ours] = [
    scratchDirectory(),
    ...['theirs', 'ours'].map((name) => join(scratchDirectory(), name)),
  ];
  const files = {
    mixed: '\ufeffa 中文\r\nb a\rc\r\r\n\n😀 ｚ\tend',
    empty: '',
    _hidden: 'no',
    '.hidden': 'no',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(input, name), text);
  const options = [
    '-D',
    'mapreduce.input.fileinputformat.split.maxsize=3',
    '-D',
    'mapreduce.job.reduces=3',
    input,
  ];
  const [theirCounters, ourCounters] = await Promise.all([
    hadoop('wordcount', ...options, theirs).then(countersIn),
    runLocally(COMMANDS.wordcount, [...options, ours]).then(countersIn),
  ]);
  expect(await filesIn(ours)).toEqual(await filesIn(theirs));
  expect(theirCounters).toMatchObject({ 'Map output records': '8' });
  expect(ourCounters).toEqual(theirCounters);
});

describe.each([
  ['NONE', 'deflate'],
  ['RECORD', 'deflate'],
  ['RECORD', 'snappy'],
  ['BLOCK', 'gzip'],
  ['BLOCK', 'snappy'],
  ['BLOCK', 'lz4'],
])('a SequenceFile in %s mode with %s', (mode, codec) => {
  const COUNT = 6000;
  const lines = Array.from({ length: COUNT }, (_, n) => `${n}\t${`value ${n}`.repeat(n % 7)}\n`).join('');
  const smallBlocks = ['-D', 'io.seqfile.compress.blocksize=50000'];

  test("of Hadoop's is printed whole, and read once through many splits", async () => {
    const [file, output] = ['file', 'out'].map((name) => join(scratchDirectory(), name));
    await hadoop('write-sequence', ...smallBlocks, file, mode, codec, COUNT);
    expect(await succeed(tusker(['hadoop', 'fs', '-text', `file://${file}`]))).toBe(lines);

    const flags = ['-input', file, '-output', output, '-inputformat', 'SequenceFileInputFormat'];
    await runLocally(COMMANDS.streaming, ['-D', 'mapreduce.job.maps=7', ...flags, '-mapper', 'cat']);
    expect(readFileSync(join(output, 'part-00000'), 'utf8')).toBe(lines.split(/^/m).sort().join(''));
  });

  test('of ours is read by Hadoop, whole and through many splits', async () => {
    const [input, written, output] = ['in', 'written', 'out'].map((name) => join(scratchDirectory(), name));
    writeFileSync(input, lines);
    await runLocally(COMMANDS.streaming, [
      ...smallBlocks,
      ...['-D', 'mapred.map.tasks=1', '-D', 'mapred.output.compress=true'],
      ...['-D', `mapred.output.compression.type=${mode}`, '-D', `mapred.output.compression.codec=${codec}`],
      ...['-input', input, '-output', written, '-mapper', 'cat', '-reducer', 'NONE'],
      ...['-outputformat', 'SequenceFileOutputFormat'],
    ]);
    expect(await hadoop('read-sequence', join(written, 'part-00000'))).toBe(`${mode}\n${lines}`);

    const flags = ['-input', written, '-output', output, '-inputformat', 'SequenceFileInputFormat'];
    const counters = await hadoop('streaming', '-D', 'mapreduce.job.maps=4', ...flags, '-mapper', 'cat');
    expect(countersIn(counters)['Reduce input groups']).toBe(String(COUNT));
    expect(countersIn(counters)['Map input records']).toBe(String(COUNT));
  });
});

test("teragen writes Hadoop's rows, and Hadoop validates what terasort makes of them", async () => {
  const at = (name) => join(directory, name);
  const directory = scratchDirectory();
  const rowsIn = async (name) => Object.values(await filesIn(at(name))).join('');
  await hadoop('teragen', 5000, at('theirs'));
  await runLocally(['example', 'teragen'], ['-D', 'mapreduce.job.maps=3', '5k', at('ours')]);
  expect(await rowsIn('theirs')).toHaveLength(500_000);
  expect((await rowsIn('ours')) === (await rowsIn('theirs'))).toBe(true);

  await runLocally(['example', 'terasort'], ['-D', 'mapreduce.job.reduces=3', at('ours'), at('sorted')]);
  await hadoop('teravalidate', at('sorted'), at('their-report'));
  await runLocally(['example', 'teravalidate'], [at('sorted'), at('our-report')]);
  expect(await filesIn(at('our-report'))).toEqual(await filesIn(at('their-report')));
});

test("pi gives Hadoop's estimate", async () => {
  const estimate = await hadoop('pi', 3, 7001, join(scratchDirectory(), 'pi'));
  expect(await runLocally(['example', 'pi'], ['3', '7001'])).toContain(
    `Estimated value of Pi is ${estimate}\n`,
  );
});
