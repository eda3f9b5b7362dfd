import { expect, test } from 'vitest';
import { Width } from './width.ts';

test('a job on one machine keeps to its cores and one more, while its tasks keep starting', () => {
  const width = new Width(2);
  expect(width.containersWanted(8, 0, 50_000)).toBe(3);
  expect(width.containersWanted(5, 3, 50_100)).toBe(0);
  expect(width.containersWanted(4, 3, 59_000)).toBe(0);
  expect(width.containersWanted(4, 2, 68_000)).toBe(1);
});

test('a job whose tasks stand still asks for a container for each that waits', () => {
  const width = new Width(2);
  width.containersWanted(5, 3, 0);
  expect(width.containersWanted(5, 3, 10_000)).toBe(5);
});

test('workers with machines of their own are all used at once', () => {
  expect(new Width(Infinity).containersWanted(100, 40, 0)).toBe(100);
});
