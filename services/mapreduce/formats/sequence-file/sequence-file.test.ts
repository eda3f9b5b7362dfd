import { createReadStream, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { Int, Text, defineJob, testJob } from '../../api/index.ts';
import { generatedInput, sequenceFileInput, sequenceFileOutput } from '../index.ts';
import { workspace } from '../test-support/workspace.ts';
import { isSequenceFile, printSequenceFile } from './print.ts';

const types = { key: Int, value: Text };
const valueOf = (n) =>
  n % 5 === 0 ? '' : Array.from({ length: 40 }, (_, i) => (n * 7919 * i) % 1009).join('值');
const recordsUpTo = (count) => Array.from({ length: count }, (_, n) => [n, valueOf(n)]);

async function write(count, mode, codec = 'deflate') {
  const space = workspace();
  const job = defineJob({
    reducers: 0,
    inputFormat: generatedInput(count, 1),
    mapOutput: types,
    map: (n, _nothing, context) => context.write(n, valueOf(n)),
    outputFormat: sequenceFileOutput(),
  });
  await space.run(job, undefined, 'out', {
    'mapred.output.compress': true,
    'mapred.output.compression.type': mode,
    'mapred.output.compression.codec': codec,
    'io.seqfile.compress.blocksize': 30_000,
  });
  return space.at('out/part-m-00000');
}

async function read(bytes, splitSize = 1e9, expected = types) {
  const job = defineJob({ reducers: 0, inputFormat: sequenceFileInput(expected), mapOutput: expected });
  const { records } = await testJob(job, bytes, { conf: { 'mapred.max.split.size': splitSize } });
  return records.sort((a, b) => a[0] - b[0]);
}

describe.each([
  ['NONE', 'deflate'],
  ['RECORD', 'snappy'],
  ['BLOCK', 'gzip'],
])('in %s mode', (mode, codec) => {
  test('each record is read once, wherever a split ends near a sync marker', async () => {
    const bytes = readFileSync(await write(1500, mode, codec));
    const marker = bytes.lastIndexOf(Buffer.from('ffffffff', 'hex'), bytes.length * 0.8);
    expect(marker).toBeGreaterThan(1000);
    for (const splitSize of [marker - 1, marker, marker + 1, marker + 20, 40_000]) {
      expect(JSON.stringify(await read(bytes, splitSize))).toBe(JSON.stringify(recordsUpTo(1500)));
    }
  });

  test('splits may be smaller than the header, and a file may have no records', async () => {
    expect(await read(readFileSync(await write(2, mode, codec)), 40)).toEqual(recordsUpTo(2));
    expect(await read(readFileSync(await write(0, mode, codec)))).toEqual([]);
  });

  test('it prints as lines, from chunks of any size', async () => {
    const path = await write(20, mode, codec);
    const printed = await text(printSequenceFile(path, createReadStream(path, { highWaterMark: 7 })));
    expect(printed).toBe(
      recordsUpTo(20)
        .map((record) => `${record.join('\t')}\n`)
        .join(''),
    );
  });

  test('a file that is cut short is named', async () => {
    const bytes = readFileSync(await write(20, mode, codec));
    await expect(read(bytes.subarray(0, -1))).rejects.toThrow(
      /input is damaged near offset \d+: it is cut short/,
    );
    await expect(read(bytes.subarray(0, 30))).rejects.toThrow('it has no whole header');
  });
});

test('other types, and other files, are refused', async () => {
  const bytes = readFileSync(await write(1, 'NONE'));
  await expect(read(bytes, 1e9, { key: Text, value: Text })).rejects.toThrow(
    /holds \S+IntWritable and .* but the job reads/,
  );
  await expect(read('SEQUEL to a text\n')).rejects.toThrow(
    'as a SequenceFile: it does not start as one does',
  );
  expect([bytes, Buffer.from('SEQUEL'), Buffer.from('SEQ')].map(isSequenceFile)).toEqual([
    true,
    false,
    false,
  ]);
});
