import { expect, test } from 'vitest';
import { BalancePlan } from './plan.ts';

const node = (name, dfsUsed, location = '/a') => ({
  id: { datanodeUuid: name },
  capacity: 100,
  dfsUsed,
  remaining: 100 - dfsUsed,
  location,
});
const planFor = (...nodes) =>
  new BalancePlan(
    nodes.map((info) => ({ info, used: info.dfsUsed })),
    0.1,
  );
const block = (blockId, numBytes, ...locations) => ({
  block: { blockId, numBytes },
  locations,
  corrupt: false,
});

test('has nothing to move while every node is within the threshold', () => {
  expect(planFor(node('a', 59), node('b', 41)).bytesToMove).toBe(0);
  expect(planFor().bytesToMove).toBe(0);
});

test('stops once the nodes would be within the threshold', () => {
  const full = node('full', 80);
  const plan = planFor(full, node('empty', 0));
  for (let id = 0; id < 10; id++) plan.offer(full, block(id, 8, full));
  expect(plan.moves).toHaveLength(4);
  expect(plan.bytesToMove).toBe(0);
});

test('leaves a block that would only turn the imbalance round', () => {
  const full = node('full', 60);
  const plan = planFor(full, node('empty', 0));
  plan.offer(full, block(1, 60, full));
  expect(plan.moves).toEqual([]);
});

test('never puts two replicas on one node, or a block on fewer racks', () => {
  const [full, holder, sameRack, third] = [
    node('full', 90),
    node('holder', 0, '/b'),
    node('sameRack', 1, '/b'),
    node('third', 5, '/c'),
  ];
  const plan = planFor(full, holder, sameRack, third);
  plan.offer(full, block(1, 5, full, holder));
  expect(plan.moves.map((move) => move.target)).toEqual([third]);
});
