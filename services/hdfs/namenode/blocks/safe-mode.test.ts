import { expect, test } from 'vitest';
import { bareNameNode, failure } from '../../test-support/bare-namenode.ts';
import { getFileInfo } from '../requests/reads.ts';

function restarted() {
  const nn = bareNameNode();
  const { block } = nn.write('/file');
  nn.restart();
  return { nn, block, safeMode: nn.fs.safeMode };
}

test('ends the moment that every known node has reported', () => {
  const { nn, safeMode } = restarted();
  expect(() => nn.mkdirs('/early')).toThrow(failure('SafeModeException', '0 of 1 blocks, and 2 DataNode(s)'));
  expect(nn.call(getFileInfo, '/file').length).toBe(100);
  nn.start('n1');
  expect(safeMode.isOn).toBe(true);
  nn.start('n2');
  expect(safeMode.isOn).toBe(false);
});

test('gives up on an absent node once the blocks are found, and does not wait for it again', () => {
  const { nn, safeMode } = restarted();
  nn.start('n1');
  nn.pass(3);
  expect(safeMode.isOn).toBe(false);
  nn.restart();
  nn.start('n1');
  expect(nn.fs.safeMode.isOn).toBe(false);
});

test('lasts while blocks are missing, and forcing it off deletes nothing', () => {
  const { nn, block, safeMode } = restarted();
  nn.pass(100);
  expect(safeMode.isOn).toBe(true);
  safeMode.leave({ force: false });
  nn.pass(100);
  for (const name of ['n1', 'n2']) nn.start(name);
  nn.pass(5);
  expect(nn.holdersOf(block)).toEqual(['n1', 'n2']);
});

test('holds back repairs until it is lifted', () => {
  const nn = bareNameNode({ nodes: ['n1', 'n2', 'n3'] });
  const { block, pipeline } = nn.write('/file');
  nn.fs.safeMode.enter();
  nn.stop(pipeline[0]);
  nn.pass(30);
  expect(nn.holdersOf(block)).toHaveLength(1);
  nn.fs.safeMode.leave({ force: false });
  nn.pass(1);
  expect(nn.holdersOf(block)).toHaveLength(2);
});

test('holds an outdated namespace until forced, then sets the newer blocks aside and reuses no id', () => {
  const nn = bareNameNode();
  nn.write('/old');
  const oldEditCount = nn.edits.length;
  const { block } = nn.write('/new');
  nn.restart(oldEditCount);
  for (const name of ['n1', 'n2']) nn.start(name);
  nn.fs.safeMode.leave({ force: false });
  nn.pass(100);
  expect(() => nn.mkdirs('/a')).toThrow('generation stamps in the future');
  expect(nn.removals).toEqual([]);
  nn.fs.safeMode.leave({ force: true });
  nn.pass(1);
  expect(nn.removals).toEqual(['n1 quarantine', 'n2 quarantine']);
  expect(nn.write('/next').block.blockId).toBeGreaterThan(block.blockId);
});

test('comes and goes with a shortage of space', () => {
  const nn = bareNameNode();
  nn.fs.safeMode.setLowSpace(true);
  expect(() => nn.mkdirs('/a')).toThrow('short of free space');
  nn.fs.safeMode.setLowSpace(false);
  expect(nn.fs.safeMode.isOn).toBe(false);
});
