import { expect, it } from 'vitest';
import { humanSize, table } from './stock-format.ts';

it.each([
  [0, '0'],
  [1023, '1023'],
  [1024, '1 K'],
  [1025, '1.0 K'],
  [1536, '1.5 K'],
  [1024 ** 2 - 1, '1.0 M'],
  [-3 * 1024 ** 3, '-3 G'],
])('prints %i bytes as %s', (bytes, text) => {
  expect(humanSize(bytes)).toBe(text);
});

it('pads every column but the last', () => {
  expect(
    table(
      [
        ['a', '1', 'x'],
        ['bbb', '22', 'yy'],
      ],
      [1],
    ),
  ).toEqual(['a     1  x', 'bbb  22  yy']);
});
