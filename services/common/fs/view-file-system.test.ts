import { mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Configuration } from '../config/configuration.ts';
import { systemPlatform } from '../platform/system-platform.ts';
import { FileSystems } from './file-systems.ts';
import { openLocal } from './local-file-system.ts';
import { openView } from './view-file-system.ts';
import { writeWhole } from './whole-file.ts';

const OPENERS = new Map([
  ['file', openLocal],
  ['viewfs', openView],
]);

/** Each link gets a new local folder, unless it is given a target. */
async function view(links) {
  const root = mkdtempSync(join(tmpdir(), 'view-'));
  const conf = new Configuration();
  for (const [link, target] of Object.entries(links)) {
    if (!target.includes(':')) mkdirSync(join(root, target));
    conf.set(`fs.viewfs.mounttable.lab.${link}`, target.includes(':') ? target : `file://${root}/${target}`);
  }
  const { fs } = await new FileSystems(OPENERS, { conf, platform: systemPlatform, user: 'ann' }).resolve(
    'viewfs://lab/',
  );
  return { fs, root, list: async (path) => (await fs.list(path)).map((status) => status.path) };
}

it('joins its mounts into one tree', async () => {
  const { fs, root, list } = await view({ 'link./user': 'one', 'link./data/logs': 'two' });
  await writeWhole(fs, 'notes', 'abc');
  await writeWhole(fs, '/data/logs/x', 'de');
  expect(readFileSync(`${root}/one/ann/notes`, 'utf8')).toBe('abc');
  expect([await list('/'), await list('/data'), await list('/data/logs/x')]).toEqual([
    ['/data', '/user'],
    ['/data/logs'],
    ['/data/logs/x'],
  ]);
  expect(await fs.contentSummary('/')).toMatchObject({ length: 5, fileCount: 2, directoryCount: 5 });
  expect(await fs.status('/users')).toBeUndefined();
});

it('guards the table and its mount points', async () => {
  const { fs } = await view({ 'link./a': 'one', 'link./b/c': 'two' });
  await writeWhole(fs, '/a/x', '');
  await expect(fs.rename('/a/x', '/b/c/x')).rejects.toThrow('across Mount points');
  for (const change of [
    () => fs.mkdirs('/new'),
    () => fs.delete('/a', { recursive: true }),
    () => fs.delete('/b', { recursive: true }),
    () => fs.rename('/a', '/a/y'),
  ]) {
    await expect(change()).rejects.toThrow('readonly');
  }
  expect(await fs.status('/a/x')).toBeDefined();
});

it('sends a path to the deepest mount, and the rest to the fallback', async () => {
  const { fs, root, list } = await view({ linkFallback: 'rest', 'link./a': 'one', 'link./a/b': 'two' });
  for (const path of ['/x', '/a/x', '/a/b/x']) await writeWhole(fs, path, path);
  expect(['rest', 'one', 'two'].map((folder) => readFileSync(`${root}/${folder}/x`, 'utf8'))).toEqual([
    '/x',
    '/a/x',
    '/a/b/x',
  ]);
  expect([await list('/'), await list('/a')]).toEqual([
    ['/a', '/x'],
    ['/a/b', '/a/x'],
  ]);
});

it.each([
  [{}, 'is empty'],
  [{ 'linkNfly./a': 'one' }, 'only link./PATH'],
  [{ 'link./a': 'viewfs://lab/a' }, 'not viewfs'],
])('refuses the table %j', async (links, message) => {
  await expect(view(links)).rejects.toThrow(message);
});
