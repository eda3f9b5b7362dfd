import { expect, test } from 'vitest';
import {
  binaryPartitioner,
  defineJob,
  intervalSampler,
  Null,
  randomSampler,
  splitSampler,
  testJob,
  Text,
  totalOrderPartitioner,
} from './index.ts';

/** The keys that each of two reducers gets. */
async function parts(partitionBy, keys) {
  const job = defineJob({
    reducers: 2,
    mapOutput: { key: Text, value: Null },
    map: (_offset, line, context) => context.write(line, null),
    partitionBy,
  });
  const { files } = await testJob(job, keys.replaceAll(' ', '\n'));
  return ['part-r-00000', 'part-r-00001'].map((name) => files[name].trim().replaceAll('\n', ' '));
}

// The hash of one byte is 31 plus the byte, which is even for "a" and odd for "b".
test.each([
  [0, 0, ['aa ab', 'ba bb']],
  [-1, -1, ['aa ba', 'ab bb']],
])('binaryPartitioner(%i, %i) hashes only those bytes', async (first, last, expected) => {
  expect(await parts(binaryPartitioner(first, last), 'bb ba ab aa')).toEqual(expected);
});

test.each([
  ['cut points', ['b'], ['a', 'b c d e f g h']],
  ['the first records', splitSampler(3), ['a b c d e f', 'g h']],
  ['every fourth record', intervalSampler(0.25), ['a b c d e f g', 'h']],
  ['every record', randomSampler(1, 100), ['a b c d', 'e f g h']],
])('totalOrderPartitioner cuts the keys by %s', async (_name, source, expected) => {
  expect(await parts(totalOrderPartitioner(source), 'h g f e d c b a')).toEqual(expected);
});
