import { createWriteStream, type Stats } from 'node:fs';
import * as node from 'node:fs/promises';
import { homedir } from 'node:os';
import { Readable } from 'node:stream';
import type { Configuration } from '../config/configuration.ts';
import { localBlockSize, umask } from '../config/core-settings.ts';
import {
  accessDenied,
  directoryNotEmpty,
  fileAlreadyExists,
  fileNotFound,
  illegalArgument,
  ioError,
  messageOf,
  parentNotDirectory,
  systemCodeOf,
  unsupported,
  type ErrorKind,
} from '../errors.ts';
import { systemDisk } from '../platform/system-disk.ts';
import type {
  BlockLocation,
  ContentSummary,
  CreateOptions,
  FileStatus,
  FileSystem,
  FileWriter,
  ReadOptions,
  SpaceUsage,
} from './file-system.ts';
import type { FileSystemOpener } from './file-systems.ts';
import { LocalAccounts } from './local-accounts.ts';
import { absolutePath, childPath, compareNames, parentPath } from './path.ts';

const STREAM_CHUNK_BYTES = 1024 * 1024;

const ERRORS_BY_CODE: Readonly<Record<string, [ErrorKind, string]>> = {
  ENOENT: [fileNotFound, 'No such file or directory'],
  EEXIST: [fileAlreadyExists, 'File exists'],
  EISDIR: [fileAlreadyExists, 'Is a directory'],
  ENOTDIR: [parentNotDirectory, 'Not a directory'],
  ENOTEMPTY: [directoryNotEmpty, 'Directory is not empty'],
  EACCES: [accessDenied, 'Permission denied'],
  EPERM: [accessDenied, 'Operation not permitted'],
};

/** Gives a system error the class that HDFS would raise. */
function explained<T>(path: string, work: Promise<T>): Promise<T> {
  return work.catch((cause: unknown) => {
    const [kind, reason] = ERRORS_BY_CODE[systemCodeOf(cause) ?? ''] ?? [ioError, messageOf(cause)];
    throw kind(`${path}: ${reason}`, { cause });
  });
}

/** The machine's own files. It keeps no checksums and, as in Hadoop, closing a file does not sync it. */
class LocalFileSystem implements FileSystem {
  readonly uri = 'file://';
  readonly workingDirectory = process.cwd();
  readonly homeDirectory = homedir();
  private readonly accounts = new LocalAccounts();
  private readonly blockSize: number;
  private readonly umask: number;

  constructor(conf: Configuration) {
    this.blockSize = conf.get(localBlockSize);
    this.umask = conf.get(umask);
  }

  async status(path: string): Promise<FileStatus | undefined> {
    try {
      return this.toStatus(this.absolute(path), await this.on(path, (at) => node.stat(at)));
    } catch (error) {
      if (fileNotFound.is(error) || parentNotDirectory.is(error)) return undefined;
      throw error;
    }
  }

  async list(path: string): Promise<FileStatus[]> {
    const status = await this.existing(path);
    if (!status.isDirectory) return [status];
    const names = (await this.on(path, (at) => node.readdir(at))).sort(compareNames);
    const children = await Promise.all(names.map((name) => this.status(childPath(status.path, name))));
    return children.filter((child) => child !== undefined);
  }

  async blockLocations(path: string): Promise<BlockLocation[]> {
    const { length } = await this.existing(path);
    return length === 0 ? [] : [{ offset: 0, length, hosts: [] }];
  }

  async contentSummary(path: string): Promise<ContentSummary> {
    const totals = { length: 0, fileCount: 0, directoryCount: 0 };
    const pending = [await this.existing(path)];
    for (let status = pending.pop(); status; status = pending.pop()) {
      if (status.isDirectory) {
        totals.directoryCount++;
        for (const child of await this.list(status.path)) pending.push(child);
      } else {
        totals.fileCount++;
        totals.length += status.length;
      }
    }
    return { ...totals, spaceConsumed: totals.length, nameQuota: -1, spaceQuota: -1 };
  }

  checksum(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  async spaceUsage(path: string): Promise<SpaceUsage> {
    const { capacity, available } = await this.on(path, (at) => systemDisk.space(at));
    return { capacity, used: capacity - available, remaining: available };
  }

  async open(path: string, { offset, length = Infinity }: ReadOptions = {}): Promise<Readable> {
    const status = await this.existing(path);
    if (status.isDirectory) throw fileNotFound(`${status.path}: Is a directory`);
    if (length === 0) return Readable.from([]);
    const handle = await this.on(path, (at) => node.open(at));
    // A pipe cannot seek and reports no length; a small file should not cost a large buffer.
    const highWaterMark = Math.min(STREAM_CHUNK_BYTES, status.length || STREAM_CHUNK_BYTES);
    return handle.createReadStream({
      start: offset || undefined,
      end: (offset ?? 0) + length - 1,
      highWaterMark,
    });
  }

  async create(path: string, options: CreateOptions = {}): Promise<FileWriter> {
    const { overwrite = false, createParent = true, permission = 0o666 } = options;
    const open = (at: string): Promise<node.FileHandle> =>
      node.open(at, overwrite ? 'w' : 'wx', permission & ~this.umask);
    try {
      return toWriter(await this.on(path, open));
    } catch (error) {
      if (!createParent || !fileNotFound.is(error)) throw error;
      await this.mkdirs(parentPath(this.absolute(path)));
      return toWriter(await this.on(path, open));
    }
  }

  async append(path: string): Promise<FileWriter> {
    return toWriter(
      await this.on(path, (at) => node.open(at, node.constants.O_WRONLY | node.constants.O_APPEND)),
    );
  }

  async truncate(path: string, length: number): Promise<boolean> {
    const { length: current } = await this.existing(path);
    if (length < 0 || length > current) {
      throw illegalArgument(`Cannot truncate ${path}, of ${current} bytes, to ${length} bytes`);
    }
    await this.on(path, (at) => node.truncate(at, length));
    return true;
  }

  concat(): Promise<void> {
    return Promise.reject(unsupported('The local file system cannot concat files'));
  }

  async mkdirs(path: string, permission = 0o777, { createParent = true } = {}): Promise<void> {
    try {
      await this.on(path, (at) =>
        node.mkdir(at, { recursive: createParent, mode: permission & ~this.umask }),
      );
    } catch (error) {
      if (!(await this.status(path))?.isDirectory) throw error;
    }
  }

  async rename(from: string, to: string, { overwrite = false } = {}): Promise<void> {
    if (!overwrite && (await this.status(to))) throw fileAlreadyExists(`${this.absolute(to)}: File exists`);
    await this.on(from, (at) => node.rename(at, this.absolute(to)));
  }

  async delete(path: string, { recursive = false } = {}): Promise<boolean> {
    try {
      const isBareDirectory = !recursive && (await this.on(path, node.lstat)).isDirectory();
      await this.on(path, (at) => (isBareDirectory ? node.rmdir(at) : node.rm(at, { recursive })));
      return true;
    } catch (error) {
      if (fileNotFound.is(error) || parentNotDirectory.is(error)) return false;
      throw error;
    }
  }

  setPermission(path: string, permission: number): Promise<void> {
    return this.on(path, (at) => node.chmod(at, permission));
  }

  async setOwner(path: string, { owner, group }: { owner?: string; group?: string }): Promise<void> {
    const unchanged = -1;
    const uid = owner ? this.accounts.idOf('user', owner) : unchanged;
    const gid = group ? this.accounts.idOf('group', group) : unchanged;
    await this.on(path, (at) => node.chown(at, uid, gid));
  }

  async setReplication(path: string): Promise<boolean> {
    return !(await this.existing(path)).isDirectory;
  }

  async setTimes(path: string, times: { modificationTime?: number; accessTime?: number }): Promise<void> {
    const current = await this.existing(path);
    const { accessTime = current.accessTime, modificationTime = current.modificationTime } = times;
    await this.on(path, (at) => node.utimes(at, new Date(accessTime), new Date(modificationTime)));
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  private absolute(path: string): string {
    return absolutePath(this.workingDirectory, path);
  }

  private on<T>(path: string, operation: (absolute: string) => Promise<T>): Promise<T> {
    const absolute = this.absolute(path);
    return explained(absolute, operation(absolute));
  }

  private async existing(path: string): Promise<FileStatus> {
    const status = await this.status(path);
    if (!status) throw fileNotFound(`File ${this.absolute(path)} does not exist`);
    return status;
  }

  private toStatus(path: string, stats: Stats): FileStatus {
    return {
      path,
      isDirectory: stats.isDirectory(),
      length: stats.size,
      replication: 1,
      blockSize: this.blockSize,
      modificationTime: Math.round(stats.mtimeMs),
      accessTime: Math.round(stats.atimeMs),
      permission: stats.mode & 0o1777,
      owner: this.accounts.nameOf('user', stats.uid),
      group: this.accounts.nameOf('group', stats.gid),
    };
  }
}

function toWriter(handle: node.FileHandle): FileWriter {
  const stream = createWriteStream('', { fd: handle, highWaterMark: STREAM_CHUNK_BYTES });
  const hflush = (): Promise<void> =>
    new Promise((resolve, reject) => stream.write('', (error) => (error ? reject(error) : resolve())));
  return Object.assign(stream, { hflush, hsync: () => hflush().then(() => handle.datasync()) });
}

export const openLocal: FileSystemOpener = (authority, { conf }) => {
  if (authority && authority !== 'localhost') {
    throw illegalArgument(`Wrong FS: file://${authority}, expected: file:/// (with three slashes)`);
  }
  return new LocalFileSystem(conf);
};
