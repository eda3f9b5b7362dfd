import { expect, test } from 'vitest';
import { placeDaemons } from '../../topology.ts';
import { findTarget } from '../targets.ts';
import { planFaults } from './schedule.ts';

const all = placeDaemons({
  masters: ['cj.storm'],
  workers: ['a.storm', 'b.storm'],
  framework: 'yarn',
  nameNodes: 1,
});

function commandsOf(seed, { spared = [], canLoseReplica = true } = {}) {
  const schedule = planFaults(seed, all, spared, canLoseReplica);
  return Array.from({ length: 500 }, () => schedule.next().value.command);
}

test('the seed decides the schedule, which has every kind of fault', () => {
  expect(commandsOf(1)).toEqual(commandsOf(1));
  expect(commandsOf(1)).not.toEqual(commandsOf(2));
  expect(new Set(commandsOf(1).map((command) => command.split(' ')[0])).size).toBe(8);
});

test('nothing that would end a spared daemon is played', () => {
  const deadly = ['kill all', 'kill cj.storm', 'kill namenode@cj.storm', 'fill-disk namenode@cj.storm'];
  expect(commandsOf(1)).toEqual(expect.arrayContaining(deadly));
  const commands = commandsOf(1, { spared: findTarget(all, 'namenode') });
  expect(commands.filter((command) => deadly.includes(command))).toEqual([]);
});

test('an only replica is left alone', () => {
  expect(commandsOf(1, { canLoseReplica: false }).join()).not.toContain('replica');
});
