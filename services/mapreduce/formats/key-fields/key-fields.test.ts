import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DataInput, DataOutput, Int, Text, serialize } from '../../../common/writables/index.ts';
import { keyFieldComparator } from './comparator.ts';
import { keyFieldPartitioner } from './partitioner.ts';

function comparing(options, separator = ' ') {
  const order = keyFieldComparator(options, separator);
  const sortKey = (key) => {
    const out = new DataOutput();
    order.writeSortKey(new DataInput(serialize(Text, key)), out);
    return out.written();
  };
  return (a, b) => sortKey(a).compare(sortKey(b));
}

test.each([
  ['', ['', 'a', 'a\0', 'a b', 'ｚ', '😀']],
  ['-r', ['b', 'ab', 'a', '']],
  ['-k2,2', ['missing', 'z a z', 'y ab', 'x b']],
  ['-k2,2r', ['x b', 'y ab', 'z a', 'missing']],
  ['-k2,2nr -k1,1', ['a 10', 'b 10', 'a 9', 'a -1']],
  ['-n -k 2,2 -k1,1r', ['b 9', 'a 9', 'c 10']],
  ['-k1.2,1.3', ['zaaz', 'yaba', 'xba']],
  ['-k2', ['z a a', 'y a b']],
  [
    '-n',
    ['-100', '-9.5', '-9.25', '-9', '-.5', 'zero', '0.01', '007', '10', '9'.repeat(254), '1'.repeat(300)],
  ],
])('"%s" sorts %j', (options, keys) => {
  expect(keys.toReversed().sort(comparing(options))).toEqual(keys);
});

test('keys that differ only outside the options, or in how a number is spelled, are equal', () => {
  expect(comparing('-k1,1', '::')('a::x', 'a::y')).toBe(0);
  expect(comparing('-n')('-0', '0.00')).toBe(0);
  expect(comparing('-n')('01.50', '1.5')).toBe(0);
});

test('numeric order is that of the numbers', () => {
  const number = fc.integer({ min: -200_000, max: 200_000 }).map((n) => n / 100);
  const compare = comparing('-n');
  fc.assert(fc.property(number, number, (a, b) => compare(String(a), String(b)) === Math.sign(a - b)));
});

test('the partitioner hashes the chosen fields from 0, or the whole key as a Java String', () => {
  const hash = (options, key, keyType = Text) =>
    keyFieldPartitioner(options, '.').open({ keyType, partitions: 2 ** 31 })(
      new DataInput(serialize(keyType, key)),
    );
  expect(hash('-k2,2', 'x.ab.y')).toBe(97 * 31 + 98);
  expect(hash('-k1,1 -k9,9 -k3,3', 'a.x.b')).toBe(97 * 31 + 98);
  expect(hash('-k1,2', 'a.b.c')).toBe((97 * 31 + 46) * 31 + 98);
  expect(hash('-k1,1', 'é')).toBe((-61 * 31 - 87) & 0x7fffffff);
  expect(hash('', 'é')).toBe(0xe9);
  expect(hash('-k1.1,1.1', 42, Int)).toBe('4'.charCodeAt(0));
});

test.each(['-k0', '-k1;2', 'k1,1', '–k1,1', '-k1,1g'])('refuses the option %s', (option) => {
  expect(() => keyFieldComparator(option)).toThrow(`Bad key option "${option}"`);
});
