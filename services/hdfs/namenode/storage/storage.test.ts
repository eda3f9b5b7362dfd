import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Empty } from '../../../common/protobuf/index.ts';
import { eventually } from '../../test-support/eventually.ts';
import { ownMiniCluster, platformWithDiskHook } from '../../test-support/fault-kit.ts';
import { flipByte } from '../../test-support/files.ts';
import { encodeBatch, scanSegment } from './segment.ts';

const NAMES = ['/a', '/b', '/c'];

/** A stopped NameNode with two images, and /c only in the edits behind the newer. */
async function stoppedNameNode(directoryCount = 1) {
  const root = mkdtempSync(join(tmpdir(), 'names-'));
  const directories = Array.from({ length: directoryCount }, (_, i) => join(root, `name${i}`));
  const cluster = await ownMiniCluster({
    dataNodes: 0,
    settings: { 'dfs.namenode.name.dir': directories.join() },
  });
  const { fs } = cluster;
  for (const name of NAMES.slice(0, 2)) await fs.mkdirs(name);
  await fs.namenode.setSafeMode({ action: 'ENTER' });
  await fs.namenode.saveNamespace({});
  await fs.namenode.setSafeMode({ action: 'LEAVE' });
  await fs.mkdirs(NAMES[2]);
  await cluster.stopNameNode();
  const folders = directories.map((directory) => join(directory, 'current'));
  return {
    cluster,
    folders,
    files: (pattern) =>
      readdirSync(folders[0])
        .filter((name) => pattern.test(name))
        .map((name) => join(folders[0], name)),
    async namesAfterStart() {
      await cluster.startNameNode();
      return (await fs.list('/')).map(({ path }) => path);
    },
  };
}

describe('a segment', () => {
  const batch = (txid) =>
    Buffer.concat(encodeBatch(txid, [{ op: 'OP_DELETE', path: `/${txid}`, timestamp: 0 }]));
  const [first, second] = [batch(1), batch(2)];

  test('that is torn at any byte of its last batch ends before that batch', () => {
    for (let length = 1; length < second.length - 1; length++) {
      const torn = Buffer.concat([first, second.subarray(0, length), Buffer.alloc(100)]);
      expect(scanSegment(torn, 1)).toEqual({ intact: first, lastTxid: 1, hasDebris: true });
    }
  });

  test('that is damaged at any byte of an earlier batch is not taken for torn', () => {
    for (let at = 0; at < first.length; at++) {
      const damaged = Buffer.concat([first, second]);
      damaged[at] ^= 1;
      expect(scanSegment(damaged, 1)).toMatchObject({ lastTxid: 0, resumesAtTxid: 2 });
    }
  });
});

describe('a starting NameNode', () => {
  test('drops the torn end of the open segment', async () => {
    const { cluster, files, namesAfterStart } = await stoppedNameNode();
    const segment = files(/^edits_/).at(-1);
    writeFileSync(
      segment.replace(/edits_(\d+)-\d+$/, 'edits_inprogress_$1'),
      readFileSync(segment).subarray(0, -5),
    );
    rmSync(segment);
    expect(await namesAfterStart()).toEqual(['/a', '/b']);
    await cluster.fs.mkdirs('/c');
    await cluster.stopNameNode();
    expect(await namesAfterStart()).toEqual(NAMES);
  });

  test.for([
    [
      'a flipped byte in the edits',
      /^edits_/,
      (path) => flipByte(path, 5),
      /edits_\d+-\d+ is damaged at offset 0/,
    ],
    ['a finished segment cut short', /^edits_/, (path) => truncateSync(path, 40), /is damaged at offset 30/],
    ['a missing segment', /^edits_/, rmSync, /edits from transaction \d+ .* are missing/],
    ['a missing VERSION', /^VERSION$/, rmSync, /neither formatted nor empty/],
  ])('refuses %s, unless another directory is whole', async ([, pattern, damage, message]) => {
    const alone = await stoppedNameNode();
    damage(alone.files(pattern).at(-1));
    await expect(alone.namesAfterStart()).rejects.toThrow(message);

    const mirrored = await stoppedNameNode(2);
    const path = mirrored.files(pattern).at(-1);
    const whole = readFileSync(path);
    damage(path);
    expect(await mirrored.namesAfterStart()).toEqual(NAMES);
    expect(readFileSync(path)).toEqual(whole);
  });

  test('rebuilds from the older image when the newer is damaged', async () => {
    const { files, namesAfterStart } = await stoppedNameNode();
    flipByte(files(/^fsimage_\d+$/).at(-1), 5000);
    expect(await namesAfterStart()).toEqual(NAMES);
  });

  test('never formats over damaged images', async () => {
    const { files, namesAfterStart } = await stoppedNameNode();
    for (const image of files(/^fsimage_\d+$/)) truncateSync(image, 100);
    await expect(namesAfterStart()).rejects.toThrow('There is no usable fsimage');
  });

  test('fills a directory that was lost, so that it can serve alone', async () => {
    const { cluster, folders, namesAfterStart } = await stoppedNameNode(2);
    for (const folder of folders) {
      rmSync(folder, { recursive: true });
      expect(await namesAfterStart()).toEqual(NAMES);
      await cluster.stopNameNode();
    }
  });

  test("refuses a directory that holds another file system's VERSION", async () => {
    const [ours, other] = [await stoppedNameNode(2), await stoppedNameNode()];
    cpSync(join(other.folders[0], 'VERSION'), join(ours.folders[1], 'VERSION'));
    await expect(ours.namesAfterStart()).rejects.toThrow('belongs to block pool');
  });
});

describe('the edit log', () => {
  async function withSyncHook() {
    const hook = { beforeSync: () => undefined };
    const platform = platformWithDiskHook((operation) => operation === 'sync' && hook.beforeSync());
    return { hook, cluster: await ownMiniCluster({ dataNodes: 0, platform }) };
  }

  test('shows nobody a change before it is synced, and lets waiting changes share a sync', async () => {
    const { hook, cluster } = await withSyncHook();
    const events = [];
    let release;
    const held = new Promise((resolve) => (release = resolve));
    hook.beforeSync = () => (events.push('sync'), held);
    const first = cluster.fs.mkdirs('/first').then(() => events.push('made'));
    await eventually(() => expect(events).toEqual(['sync']));
    const seen = cluster.fs.status('/first').then(() => events.push('seen'));
    const others = Array.from({ length: 50 }, (_, i) => cluster.fs.mkdirs(`/${i}`));
    // Calls are read in order, and one to an unknown protocol is refused with no wait for the log.
    const probe = { name: 'Unknown', version: 1, methods: { ask: { request: Empty, response: Empty } } };
    await expect(cluster.fs.rpc.proxy(probe).ask({})).rejects.toThrow('Unknown protocol');
    expect(events).toEqual(['sync']);
    release();
    await Promise.all([first, seen, ...others]);
    expect(events.toSorted()).toEqual(['made', 'seen', 'sync', 'sync']);
  });

  test('halts the NameNode when a sync fails, and acknowledges nothing more', async () => {
    const { hook, cluster } = await withSyncHook();
    hook.beforeSync = () => Promise.reject(new Error('bad disk'));
    await expect(cluster.fs.mkdirs('/a')).rejects.toThrow('Cannot write the edit log: bad disk');
    hook.beforeSync = () => undefined;
    await expect(cluster.fs.status('/a')).rejects.toThrow('Cannot write the edit log');
    expect(cluster.halts).toHaveLength(1);
  });
});
