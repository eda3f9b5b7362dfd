import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Bytes, DataOutput, Int, struct } from '../../../common/writables/index.ts';
import { GroupingBuffer } from './grouping-buffer.ts';
import { orderingOf } from './key-order.ts';
import { RecordBuffer } from './map-buffer.ts';
import { mergeRuns } from './merge.ts';
import { copyRecord } from './records.ts';

// Few letters, zeros among them, after prefixes of any length: the keys tie at every depth.
const keys = fc.array(
  fc
    .tuple(fc.constantFrom(0, 3, 11, 40), fc.array(fc.constantFrom(0, 0, 1, 0xff), { maxLength: 6 }))
    .map(([shared, rest]) => Buffer.from([...Array(shared).fill(0), ...rest])),
  { maxLength: 300, size: 'max' },
);

const KEY_TYPES = {
  'bytes as they are': [Bytes, (bytes) => bytes],
  'sort keys that must be made': [struct({ bytes: Bytes }), (bytes) => ({ bytes })],
};

function sortAndMerge(Kind, keyType, written, half, memory) {
  const ordering = orderingOf(keyType, keyType);
  const types = { key: keyType, value: Int };
  const buffer = new Kind({
    memory,
    limitBytes: 2 ** 20,
    types,
    ordering,
    partitions: 1,
    partitionOf: () => 0,
  });
  const spill = new DataOutput();
  written.forEach((key, place) => {
    if (place === half) for (const sorted = buffer.drain()(0); sorted.next();) copyRecord(spill, sorted);
    buffer.add(key, place, 0);
  });
  const merged = mergeRuns([spill.written()], { ordering, factor: 2 }, buffer.drain()(0));
  const places = [];
  while (merged.next()) places.push(Int.read(merged.value));
  return places;
}

for (const Kind of [RecordBuffer, GroupingBuffer]) {
  test.each(Object.keys(KEY_TYPES))(`${Kind.name} and the merge sort stably by %s`, (name) => {
    const [keyType, asKey] = KEY_TYPES[name];
    // Each run takes over the memory of the last, as a process's maps do.
    const memory = {};
    fc.assert(
      fc.property(keys, (all) => {
        const expected = [...all.keys()].sort((a, b) => Buffer.compare(all[a], all[b]));
        expect(sortAndMerge(Kind, keyType, all.map(asKey), all.length >> 1, memory)).toEqual(expected);
      }),
      { numRuns: 60 },
    );
  });
}
