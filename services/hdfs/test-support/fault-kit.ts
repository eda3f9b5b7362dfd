import { expect, onTestFinished } from 'vitest';
import type { FileSystem } from '../../common/fs/file-system.ts';
import { readWhole } from '../../common/fs/whole-file.ts';
import { systemPlatform } from '../../common/platform/system-platform.ts';
import { eventually } from './eventually.ts';
import { fingerprint } from './files.ts';
import { startMiniCluster, type MiniCluster, type MiniClusterOptions } from './mini-cluster.ts';

/** A cluster for the current test alone. */
export async function ownMiniCluster(options?: MiniClusterOptions): Promise<MiniCluster> {
  const cluster = await startMiniCluster(options);
  onTestFinished(() => cluster.stop());
  return cluster;
}

export async function expectContents(fs: FileSystem, path: string, bytes: Buffer): Promise<void> {
  expect(fingerprint(await readWhole(fs, path))).toBe(fingerprint(bytes));
}

export async function recoverLease({ fs }: MiniCluster, path: string): Promise<void> {
  await fs.namenode.recoverLease({ path, clientName: 'rescuer' });
  await eventually(async () => expect((await fs.namenode.isFileClosed({ path })).result).toBe(true));
}

/** The real platform, with `before` called ahead of each write and sync of a file. It may throw, or wait. */
export function platformWithDiskHook(before: (operation: 'write' | 'sync', path: string) => unknown) {
  const { disk } = systemPlatform;
  const open = async (path, mode) => {
    const file = await disk.open(path, mode);
    const hooked =
      (operation) =>
      async (...args) => {
        await before(operation, path);
        return file[operation](...args);
      };
    return Object.assign(Object.create(file), { write: hooked('write'), sync: hooked('sync') });
  };
  return { ...systemPlatform, disk: { ...disk, open } };
}
