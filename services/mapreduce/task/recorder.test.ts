import { expect, test } from 'vitest';
import { DataInput, Int, serialize, Text } from '../../common/writables/index.ts';
import { defineJob, sum, testJob } from '../api/index.ts';
import { BufferRecorder } from './buffer-recorder.ts';
import { Recorder } from './recorder.ts';

const types = { key: Text, value: Int };

test('the largest groups are kept, wherever they come', () => {
  const recorder = new Recorder(0, types);
  for (let group = 0; group < 1000; group++) {
    recorder.endGroup(new DataInput(serialize(Text, `key ${group}`)), (group * 7) % 1000);
  }
  const { largestGroups, firstGroups } = recorder.snapshot();
  expect(largestGroups.map(({ size }) => size)).toEqual([999, 998, 997, 996, 995]);
  expect(largestGroups[0].key).toBe('key 857');
  expect(firstGroups).toHaveLength(12);
});

test('a recording stays small with huge records, many spills and many reducers', () => {
  const recorder = new Recorder(0, types);
  const buffer = (recorder.buffer = new BufferRecorder(100));
  for (let records = 1; records <= 100_000; records++) {
    if (records >= buffer.nextLook) buffer.addLevel([records, 50]);
    buffer.addSpill({ level: [records, 100], records: 1, bytes: 100 });
  }
  for (const length of [1000, 1_000_000]) {
    recorder.addRead(0, 'x'.repeat(length));
    recorder.addWritten(types, 'x'.repeat(length), 1);
  }
  recorder.setSegments(Array(100_000).fill({ storedLength: 6 }));
  const recording = recorder.snapshot();
  expect(JSON.stringify(recording).length).toBeLessThan(5000);
  expect(recording.buffer.spillCount).toBe(100_000);
  expect(recording.buffer.levels.at(-1)[0]).toBeGreaterThan(97_000);
  expect(recording.sent.reduce((total, bytes) => total + bytes)).toBe(600_000);
});

test('a value that cannot be printed does not fail a job that never prints it', async () => {
  const writeText = () => expect.unreachable();
  const job = defineJob({
    mapOutput: { key: Text, value: { ...Int, writeText } },
    output: types,
    map: (_offset, line, context) => context.write(line, 1),
    reduce: sum,
  });
  expect((await testJob(job, 'a\na\n')).files['part-r-00000']).toBe('a\t2\n');
});
