import { mkdir, open, readdir, readFile, rename, rm, stat, statfs, type FileHandle } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { ioError, systemCodeOf } from '../errors.ts';
import type { Disk, DiskFile, DiskLock } from './disk.ts';

const OPEN_FLAGS = { read: 'r', update: 'r+', create: 'w+' } as const;

class SystemFile implements DiskFile {
  constructor(private readonly handle: FileHandle) {}

  async read(into: Uint8Array, position: number): Promise<number> {
    let filled = 0;
    while (filled < into.length) {
      const { bytesRead } = await this.handle.read(into, filled, into.length - filled, position + filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return filled;
  }

  async write(buffers: readonly Uint8Array[], position: number): Promise<void> {
    const length = buffers.reduce((sum, buffer) => sum + buffer.length, 0);
    if (length === 0) return;
    const { bytesWritten } = await this.handle.writev(buffers, position);
    if (bytesWritten === length) return;
    // A filling disk takes part of a write; writing the rest brings out the error.
    await this.write([Buffer.concat(buffers).subarray(bytesWritten)], position + bytesWritten);
  }

  sync(): Promise<void> {
    return this.handle.datasync();
  }

  truncate(length: number): Promise<void> {
    return this.handle.truncate(length);
  }

  async size(): Promise<number> {
    return (await this.handle.stat()).size;
  }

  close(): Promise<void> {
    return this.handle.close();
  }
}

async function syncDirectory(path: string): Promise<void> {
  const directory = await open(path, 'r');
  try {
    await directory.sync();
  } finally {
    await directory.close();
  }
}

/** Held here because a lock that nobody refers to would be collected, and so released. */
const heldLocks = new Set<DiskLock>();

/** SQLite gives what Node lacks: a kernel lock, which holds across containers and ends with its process. */
async function lock(directory: string): Promise<DiskLock> {
  const { default: Database } = await import('better-sqlite3');
  const database = new Database(join(directory, 'in_use.lock'), { timeout: 0 });
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (cause) {
    database.close();
    if (systemCodeOf(cause) !== 'SQLITE_BUSY') throw cause;
    throw ioError(`Cannot lock storage ${directory}: another running daemon is using it`, { cause });
  }
  const held: DiskLock = {
    release() {
      heldLocks.delete(held);
      database.close();
    },
  };
  heldLocks.add(held);
  return held;
}

export const systemDisk: Disk = {
  open: async (path, mode) => new SystemFile(await open(path, OPEN_FLAGS[mode])),
  readFile: (path) => readFile(path),
  list: (directory) => readdir(directory),
  rename,
  remove: (path) => rm(path, { recursive: true, force: true }),
  syncDirectory,
  lock,

  async stat(path) {
    try {
      const entry = await stat(path);
      return { isDirectory: entry.isDirectory(), size: entry.size, modifiedAt: Math.floor(entry.mtimeMs) };
    } catch (error) {
      if (systemCodeOf(error) === 'ENOENT') return undefined;
      throw error;
    }
  },

  async makeDirectories(path) {
    const deepest = resolve(path);
    const firstMade = await mkdir(deepest, { recursive: true });
    if (firstMade === undefined) return;
    for (let made = deepest; made.length >= firstMade.length; made = dirname(made)) {
      await syncDirectory(dirname(made));
    }
  },

  async space(path) {
    const { blocks, bavail, bsize } = await statfs(path);
    return { capacity: blocks * bsize, available: bavail * bsize };
  },
};
