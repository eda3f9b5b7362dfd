import { expect, test } from 'vitest';
import { nullOutput } from '../formats/index.ts';
import { Counters } from './counters.ts';
import { defineJob, Int, testJob, Text } from './index.ts';

const numbersBelow = (count) => Array.from({ length: count }, (_, n) => n);

/** Runs `act` once, in a map. */
const inMap = (act) =>
  testJob(
    defineJob({
      reducers: 0,
      mapOutput: { key: Text, value: Int },
      map: (_key, _line, context) => act(context),
    }),
    'line\n',
  );

test.each([
  ['counters', 120, (context, n) => context.counter('group', `${n}`).increment(), 'Too many counters'],
  [
    'counter groups',
    50,
    (context, n) => context.counter(`${n}`, 'name').increment(),
    'Too many counter groups',
  ],
  [
    'named outputs',
    1000,
    (context, n) => context.output({ name: `${n}`, key: Int, value: Int, format: nullOutput() }),
    'at most 1000 named outputs',
  ],
])('%s: %i, and no more', async (_name, limit, use, refusal) => {
  const using = (count) => inMap((context) => numbersBelow(count).forEach((n) => use(context, n)));
  await using(limit);
  await expect(using(limit + 1)).rejects.toThrow(refusal);
});

test("a counter's name is cut at 64 characters, and its group's at 128", () => {
  const counters = new Counters();
  for (const extra of [0, 1]) counters.get('g'.repeat(128 + extra), 'n'.repeat(64 + extra)).increment();
  expect(counters.values()).toEqual({ ['g'.repeat(128)]: { ['n'.repeat(64)]: 2 } });
});

test.each(['../up', '/root', 'a/../../up', 'file:x', '_SUCCESS'])(
  '%s cannot name an output',
  async (name) => {
    const write = (context) => context.output({ name, key: Int, value: Int }).write(1, 1);
    await expect(inMap(write)).rejects.toThrow('cannot name an output');
  },
);
