import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Cluster } from './cluster.ts';

let directory: string;

beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), 'first-start-'));
  vi.stubEnv('DOCKER_HOST', `unix://${join(directory, 'no-engine.sock')}`);
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(directory, { recursive: true });
});

test.each([
  [{ nameNodes: 11 }, 'The number of NameNodes must be from 1 to 10'],
  [{ driver: 'containers' }, 'Cannot reach Docker'],
] as const)(
  'a first start that cannot use %o leaves the directory free for another',
  async (options, reason) => {
    const started = Cluster.openOrCreate(directory, options).then((cluster) => cluster.launch(options));
    await expect(started).rejects.toThrow(reason);
    expect(readdirSync(directory)).toEqual([]);
    expect(await (await Cluster.openOrCreate(directory, {})).status()).not.toEqual([]);
  },
);
