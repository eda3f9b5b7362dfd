import fc from 'fast-check';

const EDGES = [
  '00',
  '7f',
  '80',
  'ff',
  '7fffffff',
  '80000000',
  'ffffffff',
  'ffffffff07',
  'ffffffffffffffffff01',
];

const damage = fc.record({
  where: fc.noBias(fc.nat()),
  removed: fc.constantFrom('as many', 'as many', 'as many', 0, 1, 8, Infinity),
  inserted: fc.oneof(
    fc.constantFrom(...EDGES).map((hex) => Buffer.from(hex, 'hex')),
    fc.noBias(fc.uint8Array({ maxLength: 2 })),
  ),
});

function apply(bytes, { where, removed, inserted }) {
  const at = where % (bytes.length + 1);
  const rest = bytes.subarray(at + (removed === 'as many' ? inserted.length : removed));
  return Buffer.concat([bytes.subarray(0, at), inserted, rest]);
}

/** Seeded copies of valid bytes, each overwritten, stretched or cut in up to three places. */
export function mutations(valid: Buffer, count: number): Buffer[] {
  const numRuns = count * Number(process.env.TUSKER_FUZZ_SCALE ?? 1);
  return fc
    .sample(fc.array(damage, { minLength: 1, maxLength: 3 }), { numRuns })
    .map((damages) => damages.reduce(apply, valid));
}
