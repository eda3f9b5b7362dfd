import { dirname } from 'node:path';

export interface DiskFile {
  /** Fills `into` from `position`, and returns the count: less than asked only at the end of the file. */
  read(into: Uint8Array, position: number): Promise<number>;
  /** Writes all of it, or rejects. Nothing is durable before `sync`. */
  write(buffers: readonly Uint8Array[], position: number): Promise<void>;
  sync(): Promise<void>;
  truncate(length: number): Promise<void>;
  size(): Promise<number>;
  close(): Promise<void>;
}

export interface DiskEntry {
  readonly isDirectory: boolean;
  readonly size: number;
  readonly modifiedAt: number;
}

export interface DiskSpace {
  readonly capacity: number;
  readonly available: number;
}

export interface DiskLock {
  release(): void;
}

/** `create` makes the file, or empties it; `update` needs it to exist. Both can also read. */
export type OpenMode = 'read' | 'update' | 'create';

/** Failures carry the system's code (`ENOENT`, `ENOSPC`). A new or changed name is durable only after `syncDirectory`. */
export interface Disk {
  open(path: string, mode: OpenMode): Promise<DiskFile>;
  readFile(path: string): Promise<Buffer>;
  stat(path: string): Promise<DiskEntry | undefined>;
  /** The names in a directory. */
  list(directory: string): Promise<string[]>;
  /** Makes the directory and its missing parents, durably. */
  makeDirectories(path: string): Promise<void>;
  /** Atomic; replaces a file at `to`. */
  rename(from: string, to: string): Promise<void>;
  /** Removes a file or a whole tree. A missing path is no error. */
  remove(path: string): Promise<void>;
  syncDirectory(path: string): Promise<void>;
  space(path: string): Promise<DiskSpace>;
  /** Takes the directory's `in_use.lock`, or rejects if a live owner holds it. It dies with its owner. */
  lock(directory: string): Promise<DiskLock>;
}

/** After a power loss the path holds the old contents or the new, never a mix. */
export async function replaceFile(disk: Disk, path: string, contents: Uint8Array): Promise<void> {
  const draftPath = `${path}.tmp`;
  const draft = await disk.open(draftPath, 'create');
  try {
    await draft.write([contents], 0);
    await draft.sync();
  } finally {
    await draft.close();
  }
  await disk.rename(draftPath, path);
  await disk.syncDirectory(dirname(path));
}
