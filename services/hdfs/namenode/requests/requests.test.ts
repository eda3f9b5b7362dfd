import { describe, expect, test } from 'vitest';
import { LONG_MAX } from '../../../common/protobuf/index.ts';
import { bareNameNode, failure } from '../../test-support/bare-namenode.ts';
import { MIB } from '../../test-support/files.ts';
import { setOwner, setPermission, setQuota, setReplication, setTimes } from './attributes.ts';
import { mkdirs, remove } from './directories.ts';
import { append, concat, truncate } from './opening.ts';
import { getBlockLocations, getContentSummary, getFileInfo, getListing } from './reads.ts';
import { rename, rename2 } from './renames.ts';
import { addBlock } from './writing.ts';

const list = (nn, path, user = undefined) =>
  nn
    .call(getListing, { path, startAfter: Buffer.alloc(0), needLocation: false }, user)
    .entries.map(({ name }) => String(name));

describe('a retry acts once, even after a restart', () => {
  const lease = { path: '/dir/a', clientName: 'again' };

  test('mkdirs does not bring back a directory that was deleted since', () => {
    const nn = bareNameNode();
    const request = { path: '/dir', permission: { mode: 0o755 }, createParent: true };
    const caller = nn.as();
    mkdirs(nn.fs, caller, request);
    nn.call(remove, { path: '/dir', recursive: true });
    mkdirs(nn.fs, caller, request);
    expect(list(nn, '/')).toEqual([]);
  });

  test.for([
    ['create', (nn, caller) => nn.create('/dir/new', { caller }).fileId],
    ['append', (nn, caller) => append(nn.fs, caller, { ...lease, flags: 0 }).fileId],
    ['truncate', (nn, caller) => truncate(nn.fs, caller, { ...lease, length: 10 })],
    ['concat', (nn, caller) => concat(nn.fs, caller, { target: '/dir/a', sources: ['/dir/b'] })],
    ['rename', (nn, caller) => rename(nn.fs, caller, { from: '/dir/a', to: '/dir/c' })],
    ['rename2', (nn, caller) => rename2(nn.fs, caller, { from: '/dir/a', to: '/dir/b', overwrite: true })],
    ['delete', (nn, caller) => remove(nn.fs, caller, { path: '/dir', recursive: true })],
    ['setPermission', (nn, caller) => setPermission(nn.fs, caller, { ...lease, permission: { mode: 0 } })],
    ['setOwner', (nn, caller) => setOwner(nn.fs, caller, { ...lease, owner: 'ann' })],
    ['setTimes', (nn, caller) => setTimes(nn.fs, caller, { ...lease, modificationTime: 1, accessTime: 1 })],
    ['setReplication', (nn, caller) => setReplication(nn.fs, caller, { ...lease, replication: 1 })],
    ['setQuota', (nn, caller) => setQuota(nn.fs, caller, { path: '/dir', nameQuota: 9, spaceQuota: -1 })],
  ])('%s', ([, request]) => {
    const nn = bareNameNode();
    for (const path of ['/dir/a', '/dir/b']) nn.write(path);
    const caller = nn.as();
    const first = request(nn, caller);
    nn.restart();
    for (const name of ['n1', 'n2']) nn.start(name);
    const editCount = nn.edits.length;
    expect(request(nn, caller)).toEqual(first);
    expect(nn.edits).toHaveLength(editCount);
  });

  test('addBlock', () => {
    const nn = bareNameNode();
    const request = { ...nn.create('/file'), excluded: [], flags: [] };
    expect(nn.call(addBlock, request)).toEqual(nn.call(addBlock, request));
    expect(nn.fs.tree.blocks.count).toBe(1);
  });

  test('until the cache has expired twice', () => {
    const nn = bareNameNode();
    nn.mkdirs('/dir');
    const caller = nn.as();
    const answers = [1, 2, 3].map(() => {
      const answer = remove(nn.fs, caller, { path: '/dir', recursive: true });
      nn.fs.commit({ op: 'OP_EXPIRE_CALLS' });
      return answer;
    });
    expect(answers).toEqual([true, true, false]);
  });
});

describe('permissions', () => {
  const denied = (message) => failure('AccessControlException', message);

  function withAnnsFiles(settings = {}) {
    const groups = { 'hadoop.user.group.static.mapping.overrides': 'ann=staff;bob=staff;adm=supergroup' };
    const nn = bareNameNode({ settings: { ...groups, ...settings } });
    nn.mkdirs('/ann', { mode: 0o750 });
    nn.call(setOwner, { path: '/ann', owner: 'ann', group: 'staff' });
    nn.write('/ann/shared', 1, { caller: nn.as('ann'), mode: 0o640 });
    nn.write('/ann/own', 1, { caller: nn.as('ann'), mode: 0o600 });
    return {
      nn,
      read: (path, user) => nn.call(getBlockLocations, { path, offset: 0, length: 1 }, user).fileLength,
    };
  }

  test('tell the owner, the group, others and superusers apart', () => {
    const { nn, read } = withAnnsFiles();
    expect([read('/ann/own', 'ann'), read('/ann/shared', 'bob'), read('/ann/own', 'adm')]).toEqual([1, 1, 1]);
    expect(() => read('/ann/own', 'bob')).toThrow(
      denied('user=bob, access=READ, inode="/ann/own":ann:staff:-rw-------'),
    );
    expect(() => read('/ann/shared', 'eve')).toThrow(denied('access=EXECUTE, inode="/ann"'));
    expect(() => nn.mkdirs('/ann/a/b', { user: 'bob' })).toThrow(denied('access=WRITE, inode="/ann"'));
    expect(() => nn.call(rename, { from: '/ann/own', to: '/tmp/x' }, 'bob')).toThrow(denied('access=WRITE'));
  });

  test('let only owners change modes, and only superusers give files away', () => {
    const { nn } = withAnnsFiles();
    const chmod = { path: '/ann/own', permission: { mode: 0o777 } };
    expect(() => nn.call(setPermission, chmod, 'bob')).toThrow(denied('is not the owner'));
    expect(() => nn.call(setOwner, { path: '/ann/own', owner: 'bob' }, 'ann')).toThrow(
      denied('not a super user'),
    );
    expect(() => nn.call(setOwner, { path: '/ann/own', group: 'wheel' }, 'ann')).toThrow(
      denied('does not belong'),
    );
  });

  test('protect a subtree from a recursive delete, and from the trash', () => {
    const { nn } = withAnnsFiles();
    nn.mkdirs('/ann/top', { user: 'ann' });
    nn.write('/ann/top/roots/file');
    expect(() => nn.call(remove, { path: '/ann/top', recursive: true }, 'ann')).toThrow(denied('access=ALL'));
    const toTrash = { from: '/ann/top', to: '/ann/trash', moveToTrash: true };
    expect(() => nn.call(rename2, toTrash, 'ann')).toThrow(denied('access=ALL'));
  });

  test('make a home and a sticky /tmp on first use, and nothing else', () => {
    const nn = bareNameNode();
    for (const path of ['/user/eve/a', '/tmp/a']) nn.create(path, { caller: nn.as('eve') });
    expect(nn.call(getFileInfo, '/user/eve')).toMatchObject({ owner: 'eve' });
    expect(() => nn.call(remove, { path: '/tmp/a' }, 'bob')).toThrow(denied('sticky bit'));
    expect(() => nn.mkdirs('/user/ann', { user: 'eve' })).toThrow(denied('access=WRITE'));
  });

  test('can be switched off', () => {
    expect(withAnnsFiles({ 'dfs.permissions.enabled': false }).read('/ann/own', 'eve')).toBe(1);
  });
});

describe('quotas', () => {
  function withQuota(quota) {
    const nn = bareNameNode();
    nn.mkdirs('/q');
    nn.call(setQuota, { path: '/q', nameQuota: LONG_MAX, spaceQuota: LONG_MAX, ...quota });
    return nn;
  }

  test('on names count the directory itself, and refuse a request as a whole', () => {
    const nn = withQuota({ nameQuota: 3 });
    const exceeded = failure('NSQuotaExceededException', 'quota=3 file count=4');
    expect(() => nn.mkdirs('/q/a/b/c')).toThrow(exceeded);
    expect(list(nn, '/q')).toEqual([]);
    nn.mkdirs('/q/a/b');
    nn.mkdirs('/outside');
    expect(() => nn.call(rename, { from: '/outside', to: '/q' })).toThrow(exceeded);
    expect(nn.call(rename, { from: '/q/a/b', to: '/q' })).toBe(true);
  });

  test('on space count every replica, and an open block in full', () => {
    const nn = withQuota({ spaceQuota: 2 * MIB + 199 });
    const exceeded = failure('DSQuotaExceededException');
    nn.write('/q/a', 100);
    expect(nn.call(getContentSummary, '/q')).toMatchObject({ length: 100, spaceConsumed: 200 });
    expect(() => nn.write('/q/b', 1)).toThrow(exceeded);
    nn.call(append, { path: '/q/a', clientName: 'writer', flags: 0 });
    expect(nn.call(getContentSummary, '/q').spaceConsumed).toBe(2 * MIB);
    expect(() => nn.call(setReplication, { path: '/q/a', replication: 3 })).toThrow(exceeded);
    nn.call(remove, { path: '/q/a' });
    expect(nn.call(getContentSummary, '/').spaceConsumed).toBe(0);
  });
});

describe('limits hold exactly', () => {
  const pathOfLength = (length) => `/${'a'.repeat(99)}`.repeat(79) + '/'.padEnd(length - 7900, 'b');

  test.for([
    [
      'bytes in a name',
      255,
      (nn, n) => nn.mkdirs(`/${'文'.repeat(85)}${'x'.repeat(n - 255)}`),
      'limit=255 length=256',
    ],
    ['characters in a path', 8000, (nn, n) => nn.mkdirs(pathOfLength(n)), 'Pathname too long'],
    ['levels in a path', 1000, (nn, n) => nn.mkdirs('/a'.repeat(n)), 'Pathname too long'],
    ['replicas', 512, (nn, n) => nn.create(`/${n}`, { replication: n }), 'exceeds maximum of 512'],
    [
      'bytes short of a mebibyte block',
      0,
      (nn, n) => nn.create(`/${n}`, { blockSize: MIB - n }),
      'min-block-size',
    ],
  ])('%s: %i', ([, limit, request, message]) => {
    const nn = bareNameNode();
    request(nn, limit);
    expect(() => request(nn, limit + 1)).toThrow(message);
  });

  test('entries in a directory, and blocks in a file', () => {
    const nn = bareNameNode({
      settings: {
        'dfs.namenode.fs-limits.max-directory-items': 1,
        'dfs.namenode.fs-limits.max-blocks-per-file': 1,
      },
    });
    const file = nn.create('/file');
    expect(() => nn.mkdirs('/more')).toThrow('limit=1 items=1');
    const { block: previous } = nn.addBlock(file, MIB);
    expect(() => nn.addBlock(file, 1, { previous })).toThrow('max-blocks-per-file');
  });

  test('files, directories and blocks in all', () => {
    const nn = bareNameNode({ settings: { 'dfs.namenode.max.objects': 2 } });
    nn.mkdirs('/beside-the-root');
    expect(() => nn.mkdirs('/more')).toThrow('number of objects 2');
  });

  test.for(['relative', '/a:b', '/a/../b', '/a/.', '/a//b'])('%s is no name for a new file', (path) => {
    expect(() => bareNameNode().create(path)).toThrow(failure('InvalidPathException'));
  });
});

test('a large tree is gone at once, and its replicas follow in slices', () => {
  const nn = bareNameNode();
  const { block } = nn.write('/large/a');
  for (let i = 0; i < 12_000; i++) nn.mkdirs(`/large/d${i}`);
  nn.call(remove, { path: '/large', recursive: true });
  expect(nn.call(getContentSummary, '/')).toMatchObject({ fileCount: 0, directoryCount: 1 });
  expect(nn.fs.tree.hasGarbage).toBe(true);
  while (nn.fs.tree.hasGarbage) nn.fs.tree.sweep();
  nn.pass(1);
  expect([nn.fs.tree.inodes.count, nn.holdersOf(block)]).toEqual([1, []]);
});
