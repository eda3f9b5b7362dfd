import { describe, expect, test } from 'vitest';
import { bareNameNode } from '../../test-support/bare-namenode.ts';
import { setReplication } from '../requests/attributes.ts';

const THREE_NODES = { nodes: ['n1', 'n2', 'n3'] };
const TWO_RACKS = { nodes: ['a1@/a', 'a2@/a', 'a3@/a', 'b1@/b', 'b2@/b', 'b3@/b'] };
const racksOf = (names) => names.map((name) => name[0]).join('');

describe('placement', () => {
  test("takes the writer's node, another rack, then that same rack", () => {
    const nn = bareNameNode(TWO_RACKS);
    const pipelines = Array.from(
      { length: 20 },
      (_, i) => nn.write(`/${i}`, 1, { replication: 3, clientNodeName: 'a2' }).pipeline,
    );
    expect(new Set(pipelines.map(([first]) => first))).toEqual(new Set(['a2']));
    expect(new Set(pipelines.map(racksOf))).toEqual(new Set(['abb']));
    expect(new Set(pipelines.flat()).size).toBe(4);
  });

  test('avoids silent and full nodes, goes on with one copy, and says why when there is no node', () => {
    const nn = bareNameNode(THREE_NODES);
    nn.stop('n1');
    nn.pass(6);
    nn.fs.nodes.find('n2').remaining = 0;
    expect(nn.write('/a').pipeline).toEqual(['n3']);
    nn.pass(10);
    nn.fs.nodes.find('n3').remaining = 0;
    expect(() => nn.write('/b')).toThrow('2 node(s) have no room');
  });

  test('spreads a block to a second rack when one appears', () => {
    const nn = bareNameNode({ nodes: ['a1@/a', 'a2@/a'] });
    const { block } = nn.write('/file');
    nn.start('b1', '/b');
    nn.pass(2);
    expect(racksOf(nn.holdersOf(block))).toBe('ab');
  });

  test('keeps both racks when it trims', () => {
    const nn = bareNameNode(TWO_RACKS);
    const { block } = nn.write('/file', 1, { replication: 6 });
    nn.call(setReplication, { path: '/file', replication: 2 });
    nn.pass(1);
    expect(racksOf(nn.holdersOf(block))).toBe('ab');
  });
});

describe('repair', () => {
  test('starts after 15 s of silence, and the surplus goes when the node returns', () => {
    const nn = bareNameNode(THREE_NODES);
    const { block, pipeline } = nn.write('/file');
    nn.stop(pipeline[0]);
    nn.pass(15);
    expect(nn.holdersOf(block)).toHaveLength(1);
    nn.pass(1);
    expect(nn.holdersOf(block)).toHaveLength(2);
    nn.start(pipeline[0]);
    expect(nn.holdersOf(block)).toHaveLength(3);
    nn.pass(1);
    expect(nn.holdersOf(block)).toHaveLength(2);
  });

  test('removes an unfinished replica that turns up after its block is complete', () => {
    const nn = bareNameNode(THREE_NODES);
    const { block, pipeline } = nn.write('/file');
    const other = THREE_NODES.nodes.find((name) => !pipeline.includes(name));
    nn.nodes.get(other).replicas.set(block.blockId, { ...block, state: 'BEING_WRITTEN' });
    nn.start(other);
    nn.pass(1);
    expect(nn.holdersOf(block)).toEqual(pipeline.toSorted());
  });

  test('starts after 630 s with stock timing', () => {
    const nn = bareNameNode({ settings: { 'tusker.timing': 'stock' } });
    nn.stop('n1');
    nn.pass(630);
    expect(nn.fs.nodes.live()).toHaveLength(2);
    nn.pass(1);
    expect(nn.fs.nodes.live()).toHaveLength(1);
  });

  test('trims nothing on the strength of a silent node', () => {
    const nn = bareNameNode();
    const { block } = nn.write('/file');
    nn.stop('n2');
    nn.pass(6);
    nn.call(setReplication, { path: '/file', replication: 1 });
    nn.pass(30);
    expect(nn.holdersOf(block)).toEqual(['n1']);
  });

  test('replaces a corrupt replica before it deletes it', () => {
    const nn = bareNameNode(THREE_NODES);
    const { block, pipeline } = nn.write('/file');
    nn.fs.reports.noteCorrupt(nn.fs.nodes.find(pipeline[0]), block);
    nn.pass(1);
    expect(nn.holdersOf(block)).toHaveLength(3);
    nn.pass(1);
    expect(nn.removals).toEqual([`${pipeline[0]} delete`]);
  });

  test('overwrites a corrupt replica where there is no other node, and never removes it first', () => {
    const nn = bareNameNode();
    const { block } = nn.write('/file');
    nn.fs.reports.noteCorrupt(nn.fs.nodes.find('n1'), block);
    expect(nn.fs.nodes.find('n1').replicaCount).toBe(0);
    nn.pass(2);
    expect([nn.fs.nodes.find('n1').replicaCount, nn.removals]).toEqual([1, []]);
  });

  test('keeps corrupt replicas when there is no good one', () => {
    const nn = bareNameNode(THREE_NODES);
    const { block, pipeline } = nn.write('/file');
    for (const name of pipeline) nn.fs.reports.noteCorrupt(nn.fs.nodes.find(name), block);
    nn.pass(60);
    expect(nn.holdersOf(block)).toEqual(pipeline.toSorted());
  });

  test('makes up for a node that returns wiped', () => {
    const nn = bareNameNode();
    const { block } = nn.write('/file');
    nn.nodes.get('n2').replicas.clear();
    nn.start('n2');
    nn.pass(1);
    expect(nn.holdersOf(block)).toEqual(['n1', 'n2']);
  });
});

describe('decommissioning', () => {
  function retiring(nn, ...names) {
    nn.fs.membership.setLists({ included: new Set(), excluded: new Set(names), racks: new Map() });
    return () => nn.fs.nodes.find(names[0]).adminState;
  }

  test('copies the blocks away first, sends no new ones, and can be undone', () => {
    const nn = bareNameNode(THREE_NODES);
    const { block } = nn.write('/file', 1, { clientNodeName: 'n1' });
    const state = retiring(nn, 'n1');
    expect(state()).toBe('DECOMMISSION_INPROGRESS');
    expect(nn.write('/new', 1, { clientNodeName: 'n1' }).pipeline).not.toContain('n1');
    nn.pass(2);
    expect([state(), nn.holdersOf(block)]).toEqual(['DECOMMISSIONED', ['n1', 'n2', 'n3']]);
    retiring(nn);
    nn.pass(1);
    expect([state(), nn.holdersOf(block).length]).toEqual(['NORMAL', 2]);
  });

  test('waits for a file that is being written to the node', () => {
    const nn = bareNameNode(THREE_NODES);
    nn.addBlock(nn.create('/open'), 1, { isOpen: true, clientNodeName: 'n1' });
    const state = retiring(nn, 'n1');
    nn.pass(50);
    expect(state()).toBe('DECOMMISSION_INPROGRESS');
    nn.pass(15);
    expect(state()).toBe('DECOMMISSIONED');
  });

  test('does not call a node done that dies with the only replica', () => {
    const nn = bareNameNode();
    const { block } = nn.write('/file', 1, { replication: 1, clientNodeName: 'n1' });
    nn.stop('n1');
    const state = retiring(nn, 'n1');
    nn.pass(60);
    expect(state()).toBe('DECOMMISSION_INPROGRESS');
    nn.start('n1');
    nn.pass(2);
    expect([state(), nn.holdersOf(block)]).toEqual(['DECOMMISSIONED', ['n1', 'n2']]);
  });

  test('retires a dead node at once, and checks it again if it returns', () => {
    const nn = bareNameNode();
    nn.stop('n1');
    nn.pass(20);
    const state = retiring(nn, 'n1');
    expect(state()).toBe('DECOMMISSIONED');
    nn.start('n1');
    expect(state()).toBe('DECOMMISSION_INPROGRESS');
  });
});

test('a node is refused if dfs.hosts leaves it out, or if a live one has its identity', () => {
  const nn = bareNameNode();
  const clone = { id: { ...nn.nodes.get('n1').id, xferPort: 9 }, storages: [] };
  expect(() => nn.fs.membership.register(clone)).toThrow('was its data directory copied?');
  nn.fs.membership.setLists({ included: new Set(['n1']), excluded: new Set(), racks: new Map() });
  expect(nn.fs.nodes.live().map((node) => node.name)).toEqual(['n1']);
  expect(() => nn.start('n3')).toThrow('not listed in dfs.hosts');
});
