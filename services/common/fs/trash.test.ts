import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, it } from 'vitest';
import { Configuration } from '../config/configuration.ts';
import { systemPlatform } from '../platform/system-platform.ts';
import { openLocal } from './local-file-system.ts';
import { baseName } from './path.ts';
import { Trash } from './trash.ts';
import { readWhole, writeWhole } from './whole-file.ts';

const HOUR = 3_600_000;
let fs, root, trash, now;

beforeEach(async () => {
  root = mkdtempSync(join(tmpdir(), 'trash-'));
  fs = await openLocal(undefined, { conf: new Configuration() });
  now = new Date(2030, 0, 2, 3, 4, 5).getTime();
  trash = new Trash(fs, { ...systemPlatform.clock, wallTime: () => now }, `${root}/home`);
});

async function discard(name, contents = '') {
  await writeWhole(fs, `${root}/${name}`, contents);
  return trash.take(`${root}/${name}`);
}

const checkpoints = async () => (await fs.list(`${root}/home/.Trash`)).map(({ path }) => baseName(path));

it('keeps every file that had the same name', async () => {
  const paths = [
    await discard('a', '1'),
    await discard('a', '2'),
    await discard('a', '3'),
    await discard('a/b/c', '4'),
  ];
  expect(paths[0]).toBe(`${root}/home/.Trash/Current${root}/a`);
  expect(await Promise.all(paths.map(async (path) => String(await readWhole(fs, path))))).toEqual([
    '1',
    '2',
    '3',
    '4',
  ]);
});

it('takes neither itself nor what it holds, but does take a lookalike', async () => {
  expect(await trash.take(await discard('a'))).toBeUndefined();
  await expect(trash.take(root)).rejects.toThrow('as it contains the trash');
  expect(await discard('home/.Trashy')).toContain('/Current/');
  expect(await discard('ho')).toContain('/Current/');
});

it('deletes a checkpoint only once it is old', async () => {
  await discard('a');
  await fs.mkdirs(`${root}/home/.Trash/keep`);
  await trash.expunge(HOUR);
  await discard('b');
  await trash.expunge(HOUR);
  now += HOUR;
  await trash.expunge(HOUR);
  expect(await checkpoints()).toEqual(['300102030405', '300102030405-1', 'keep']);
  now += 1;
  await trash.expunge(HOUR);
  expect(await checkpoints()).toEqual(['keep']);
});
