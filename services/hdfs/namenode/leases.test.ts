import { expect, test } from 'vitest';
import { bareNameNode, failure } from '../test-support/bare-namenode.ts';
import { append, recoverLease, truncate } from './requests/opening.ts';
import { getFileInfo } from './requests/reads.ts';
import { rename } from './requests/renames.ts';
import { complete, fsync } from './requests/writing.ts';

function withOpenFile() {
  const nn = bareNameNode();
  const file = nn.create('/file');
  const { block } = nn.addBlock(file, 700, { isOpen: true });
  const rivalAppends = () => nn.call(append, { path: '/file', clientName: 'rival', flags: 0 });
  const isOpen = () => nn.fs.tree.openFiles.all().length > 0;
  return { nn, file, block, rivalAppends, isOpen };
}

test('a writer that renews its lease keeps the file for good', () => {
  const { nn, rivalAppends } = withOpenFile();
  for (let i = 0; i < 10; i++) {
    nn.pass(30);
    nn.fs.leases.renew('writer');
  }
  expect(rivalAppends).toThrow(failure('AlreadyBeingCreatedException', 'owned by writer'));
});

test('past the soft limit a rival has the file recovered, and gets it with every byte', () => {
  const { nn, rivalAppends } = withOpenFile();
  nn.pass(41);
  expect(rivalAppends).toThrow(failure('RecoveryInProgressException'));
  nn.pass(1);
  expect(rivalAppends().holder).toBe('rival');
  expect(nn.call(getFileInfo, '/file').length).toBe(700);
});

test('past the hard limit the file closes by itself, and its writer is fenced', () => {
  const { nn, file, block, isOpen } = withOpenFile();
  nn.pass(60);
  expect(isOpen()).toBe(true);
  nn.pass(1);
  expect(isOpen()).toBe(false);
  expect(() => nn.addBlock(file, 1, { previous: block })).toThrow(failure('LeaseExpiredException'));
  expect(() => nn.call(complete, { ...file, last: block })).toThrow(failure('LeaseExpiredException'));
});

test('a restart gives every writer a whole new term', () => {
  const { nn, isOpen } = withOpenFile();
  nn.pass(50);
  nn.restart();
  for (const name of ['n1', 'n2']) nn.start(name);
  nn.pass(50);
  expect(isOpen()).toBe(true);
  nn.pass(15);
  expect(isOpen()).toBe(false);
});

test('a writer follows its file through a rename', () => {
  const { nn, file, block } = withOpenFile();
  nn.call(rename, { from: '/file', to: '/moved' });
  for (const name of ['n1', 'n2']) nn.store(name, block);
  expect(nn.call(complete, { ...file, last: block })).toBe(true);
  expect(nn.call(getFileInfo, '/moved').length).toBe(700);
});

test('a file does not close before a DataNode has reported its last block', () => {
  const { nn, file, block } = withOpenFile();
  expect(nn.call(complete, { ...file, last: block })).toBe(false);
});

test('the outcome of a recovery that a later one has replaced is refused', () => {
  const { nn, block } = withOpenFile();
  nn.call(recoverLease, '/file');
  const [{ recoveryId }] = nn.fs.nodes.all().flatMap((node) => node.orders.take().recover);
  for (const name of ['n1', 'n2']) nn.stop(name);
  nn.pass(4);
  const late = { blockId: block.blockId, recoveryId, length: 5, datanodeUuids: ['n1'] };
  expect(() => nn.fs.leases.finishRecovery(late)).toThrow('replaced by a later one');
});

test('a recovery does not give up synced bytes while a node that may have them is down', () => {
  const { nn, file, block } = withOpenFile();
  nn.call(fsync, { ...file, lastBlockLength: 700 });
  nn.nodes.get('n1').replicas.get(block.blockId).numBytes = 512;
  nn.stop('n2');
  nn.pass(20);
  nn.call(recoverLease, '/file');
  expect(() => nn.pass(1)).toThrow('waits for a node that is down');
});

test('a node that missed a truncate loses its longer replica, and gets the new one', () => {
  const nn = bareNameNode();
  const { block } = nn.write('/file', 700);
  nn.stop('n2');
  nn.pass(20);
  expect(nn.call(truncate, { path: '/file', clientName: 'cutter', length: 300 })).toBe(false);
  nn.pass(1);
  nn.start('n2');
  expect(nn.call(getFileInfo, '/file').length).toBe(300);
  expect(nn.fs.nodes.find('n2').replicaCount).toBe(0);
  nn.pass(3);
  expect(nn.nodes.get('n2').replicas.get(block.blockId).numBytes).toBe(300);
});
