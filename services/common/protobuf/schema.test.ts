import fc from 'fast-check';
import protobuf from 'protobufjs';
import { expect, test } from 'vitest';
import {
  bigint64,
  bool,
  bytes,
  enumeration,
  int32,
  int64,
  LONG_MAX,
  malformedMessage,
  message,
  optional,
  repeated,
  required,
  sint64,
  string,
} from './index.ts';

const Part = message('Part', { name: required(1, string) });
const Sample = message('Sample', {
  count: required(1, int64),
  offset: optional(2, sint64),
  level: optional(3, int32, 7),
  colour: optional(4, enumeration({ RED: 1, BLUE: 2 }), 'RED'),
  ids: repeated(5, int64, { packed: true }),
  parts: repeated(6, Part),
  exact: optional(7, bigint64),
  data: optional(8, bytes),
  done: optional(300, bool),
});

const Reference = protobuf
  .parse(
    `syntax = "proto2";
     message Part { required string name = 1; }
     message Sample {
       required uint64 count = 1; optional int32 colour = 4; repeated int64 ids = 5;
       repeated Part parts = 6; optional string unknown = 9;
     }`,
  )
  .root.lookupType('Sample');

const safeInteger = fc.maxSafeInteger();

test('every value survives a round trip', () => {
  const samples = fc.record({
    count: safeInteger,
    offset: safeInteger,
    level: fc.integer(),
    colour: fc.constantFrom('RED', 'BLUE'),
    ids: fc.array(safeInteger),
    parts: fc.array(fc.record({ name: fc.string({ unit: 'grapheme' }) })),
    exact: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
    data: fc.uint8Array().map((array) => Buffer.from(array)),
    done: fc.boolean(),
  });
  fc.assert(fc.property(samples, (value) => void expect(Sample.decode(Sample.encode(value))).toEqual(value)));
});

test("reads another encoder's unpacked lists, unknown fields and unknown enum numbers", () => {
  const encoded = Reference.encode({
    count: -1,
    colour: 9,
    ids: [1, 2],
    parts: [{ name: 'a' }],
    unknown: 'x',
  }).finish();
  expect(Sample.decode(encoded)).toEqual({
    count: -1,
    level: 7,
    colour: 'RED',
    ids: [1, 2],
    parts: [{ name: 'a' }],
  });
});

test("LONG_MAX is exactly Java's largest long", () => {
  const encoded = Sample.encode({ count: LONG_MAX });
  expect(Reference.decode(encoded).count.toString()).toBe('9223372036854775807');
  expect(Sample.decode(encoded).count).toBe(LONG_MAX);
});

test('a missing required field is named, both ways', () => {
  expect(() => Sample.encode({})).toThrow('Sample lacks its required field count');
  expect(() => Sample.decode(Buffer.alloc(0))).toThrow('Sample.count is missing');
});

test('arbitrary bytes decode or give a named error', () => {
  fc.assert(
    fc.property(fc.uint8Array(), (noise) => {
      try {
        return typeof Sample.decode(Buffer.concat([Sample.encode({ count: 1 }), noise])).count === 'number';
      } catch (error) {
        return malformedMessage.is(error);
      }
    }),
    { numRuns: 2000 },
  );
});
