import { expect, it } from 'vitest';
import { Demand } from './demand.ts';

function toldDemand() {
  const demand = new Demand();
  // The coordinator changes its map in place.
  const hosts = new Map(Object.entries({ a: 2, b: 2, c: 1 }));
  const tell = (count) => {
    demand.set({ priority: 1, resource: { memoryMb: 1024, vcores: 1 }, count, hosts });
    return Object.fromEntries(demand.takeRequests().map((line) => [line.place, line.count]));
  };
  tell(5);
  return { demand, hosts, tell };
}

it('tells only the hosts that have changed', () => {
  const { hosts, tell } = toldDemand();
  hosts.set('b', 1).delete('c');
  expect(tell(3)).toEqual({ b: 1, c: 0, '/default-rack': 3, '*': 3 });
});

it.each([
  ['a grant', ({ demand }) => demand.countGrant(1)],
  ['a count of 0', ({ tell }) => tell(0)],
  ['a restart', ({ demand }) => demand.retell()],
])('tells every host again after %s', (_, happen) => {
  const told = toldDemand();
  happen(told);
  expect(told.tell(4)).toMatchObject({ a: 2, b: 2, c: 1 });
});
