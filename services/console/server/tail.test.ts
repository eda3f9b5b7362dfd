import { expect, test } from 'vitest';
import { TAIL_BYTES, tailOf } from './tail.ts';

test('a short log is whole, even where a chunk ends inside a character', async () => {
  const bytes = Buffer.from('大象\n');
  expect(await tailOf([bytes.subarray(0, 1), bytes.subarray(1)])).toBe('大象\n');
});

test('a long log keeps its last whole lines', async () => {
  const tail = await tailOf([...Array(200).fill('a line\n'.repeat(100)), 'the end\n']);
  expect(tail).toMatch(/^…\n(a line\n)+the end\n$/);
  expect(tail.length).toBeLessThan(TAIL_BYTES + 3);
  expect(tail.length).toBeGreaterThan(TAIL_BYTES - 10);
});
