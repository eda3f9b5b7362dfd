import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { Configuration } from '../config/configuration.ts';
import { glob } from './glob.ts';
import { openLocal } from './local-file-system.ts';
import { writeWhole } from './whole-file.ts';

const fs = openLocal(undefined, { conf: new Configuration() });
const root = await mkdtemp(join(tmpdir(), 'glob-'));

beforeAll(async () => {
  for (const name of ['a1', 'a2', 'b(1)+', '.dot', 'star*', 'd/x', 'e/x', 'e/y', '😀', '～']) {
    await writeWhole(fs, `${root}/${name}`, '');
  }
});

test.each([
  ['a?', ['a1', 'a2']],
  ['a[!1]', ['a2']],
  ['a[^2-9]', ['a1']],
  ['b(*)+', ['b(1)+']],
  ['*t', ['.dot']],
  ['star\\*', ['star*']],
  ['*/x', ['d/x', 'e/x']],
  ['{a1,e/{y,z},a1}', ['a1', 'e/y']],
  ['?', ['d', 'e', '～', '😀']],
  ['a1/*', []],
  ['missing', []],
])('%s', async (pattern, names) => {
  const matches = await glob(fs, `${root}/${pattern}`);
  expect(matches.map(({ path }) => path.slice(root.length + 1))).toEqual(names);
});

test.each([
  ['a[', 'unclosed character class'],
  ['{a,b', 'unclosed group'],
  ['[z-a]', 'illegal character range'],
  ['{a,b}'.repeat(14), 'more than 10000 alternatives'],
])('%s is refused', async (pattern, reason) => {
  await expect(glob(fs, `${root}/${pattern}`)).rejects.toThrow(reason);
});
