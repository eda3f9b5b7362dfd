import { posix } from 'node:path';
import type { Readable } from 'node:stream';
import { accessDenied, fileNotFound, ioError } from '../errors.ts';
import type {
  BlockLocation,
  ContentSummary,
  FileChecksum,
  FileStatus,
  FileSystem,
  FileWriter,
  SpaceUsage,
} from './file-system.ts';
import type { FileSystemOpener, FileSystems, ResolvedPath } from './file-systems.ts';
import { MountTable, type Mount } from './mount-table.ts';
import { absolutePath, baseName, childPath, compareNames } from './path.ts';

/** The arguments of a FileSystem method that follow its path. */
type After<Name extends keyof FileSystem> = FileSystem[Name] extends (
  path: string,
  ...rest: infer Rest
) => unknown
  ? Rest
  : never;

/**
 * One tree made of several file systems, such as the NameNodes of a federation. The directories that lead to
 * mount points exist only in the table, and cannot be changed.
 */
export class ViewFileSystem implements FileSystem {
  readonly homeDirectory: string;
  readonly workingDirectory: string;
  private readonly openedAt: number;

  constructor(
    readonly uri: string,
    private readonly table: MountTable,
    private readonly others: FileSystems,
  ) {
    this.homeDirectory = this.workingDirectory = childPath(table.homePrefix, others.context.user);
    this.openedAt = others.context.platform.clock.wallTime();
  }

  /** Where a path really lies. Undefined outside every mount. */
  async targetOf(path: string): Promise<ResolvedPath | undefined> {
    const mount = this.table.mountHolding(this.absolute(path));
    if (!mount) return undefined;
    const root = await this.others.resolve(mount.target);
    return {
      fs: root.fs,
      path: absolutePath(root.path, posix.relative(mount.mountPoint, this.absolute(path))),
    };
  }

  /** The mount that holds a path, and those below it. */
  mountsAt(path: string): Mount[] {
    const holder = this.table.mountHolding(this.absolute(path));
    return [...(holder ? [holder] : []), ...this.table.mountsBelow(this.absolute(path))];
  }

  async status(path: string): Promise<FileStatus | undefined> {
    const target = await this.targetOf(path);
    const status = await target?.fs.status(target.path);
    if (status) return { ...status, path: this.absolute(path) };
    return this.leadsToMount(path) ? this.tableDirectory(this.absolute(path)) : undefined;
  }

  async list(path: string): Promise<FileStatus[]> {
    const directory = this.absolute(path);
    const target = await this.targetOf(path);
    const children = new Map<string, FileStatus>();
    if (!this.leadsToMount(path) || (await target?.fs.status(target.path))) {
      for (const status of await this.reading(path, (fs, at) => fs.list(at))) {
        const inView = status.path === target?.path ? directory : childPath(directory, baseName(status.path));
        children.set(inView, { ...status, path: inView });
      }
    }
    for (const { mountPoint } of this.table.mountsBelow(directory)) {
      const child = childPath(directory, posix.relative(directory, mountPoint).split('/')[0]);
      const status = await this.status(child);
      if (status) children.set(child, status);
    }
    return [...children.values()].sort((a, b) => compareNames(a.path, b.path));
  }

  async contentSummary(path: string): Promise<ContentSummary> {
    if (!this.leadsToMount(path)) return this.reading(path, (fs, at) => fs.contentSummary(at));
    const total = { length: 0, fileCount: 0, directoryCount: 1, spaceConsumed: 0 };
    for (const child of await this.list(path)) {
      const part = await this.contentSummary(child.path);
      for (const field of Object.keys(total) as (keyof typeof total)[]) total[field] += part[field];
    }
    return { ...total, nameQuota: -1, spaceQuota: -1 };
  }

  blockLocations(path: string): Promise<BlockLocation[]> {
    return this.reading(path, (fs, at) => fs.blockLocations(at));
  }

  checksum(path: string): Promise<FileChecksum | undefined> {
    return this.reading(path, (fs, at) => fs.checksum(at));
  }

  spaceUsage(path: string): Promise<SpaceUsage> {
    return this.reading(path, (fs, at) => fs.spaceUsage(at));
  }

  open(path: string, ...rest: After<'open'>): Promise<Readable> {
    return this.reading(path, (fs, at) => fs.open(at, ...rest));
  }

  create(path: string, ...rest: After<'create'>): Promise<FileWriter> {
    return this.changing('create', path, (fs, at) => fs.create(at, ...rest));
  }

  append(path: string, ...rest: After<'append'>): Promise<FileWriter> {
    return this.changing('append', path, (fs, at) => fs.append(at, ...rest));
  }

  truncate(path: string, length: number): Promise<boolean> {
    return this.changing('truncate', path, (fs, at) => fs.truncate(at, length));
  }

  async concat(target: string, sources: readonly string[]): Promise<void> {
    const paths = await Promise.all(sources.map((source) => this.besides('concat', source, target)));
    await this.changing('concat', target, (fs, at) => fs.concat(at, paths));
  }

  async mkdirs(path: string, ...rest: After<'mkdirs'>): Promise<void> {
    if (!this.leadsToMount(path)) await this.changing('mkdirs', path, (fs, at) => fs.mkdirs(at, ...rest));
  }

  async rename(from: string, to: string, options?: After<'rename'>[1]): Promise<void> {
    const source = await this.besides('rename', from, to);
    await this.changing('rename', to, (fs, at) => fs.rename(source, at, options));
  }

  async delete(path: string, ...rest: After<'delete'>): Promise<boolean> {
    if (!this.canRemove(path)) throw readOnly('delete', this.absolute(path));
    const target = await this.targetOf(path);
    return target !== undefined && target.fs.delete(target.path, ...rest);
  }

  setPermission(path: string, permission: number): Promise<void> {
    return this.changing('setPermission', path, (fs, at) => fs.setPermission(at, permission));
  }

  setOwner(path: string, ...rest: After<'setOwner'>): Promise<void> {
    return this.changing('setOwner', path, (fs, at) => fs.setOwner(at, ...rest));
  }

  setReplication(path: string, replication: number): Promise<boolean> {
    return this.changing('setReplication', path, (fs, at) => fs.setReplication(at, replication));
  }

  setTimes(path: string, ...rest: After<'setTimes'>): Promise<void> {
    return this.changing('setTimes', path, (fs, at) => fs.setTimes(at, ...rest));
  }

  /** The mounted file systems belong to `others`, which closes them. */
  close(): Promise<void> {
    return Promise.resolve();
  }

  /** False for a mount point, and for the directories that lead to one. */
  canRemove(path: string): boolean {
    return (
      !this.leadsToMount(path) &&
      this.table.mountHolding(this.absolute(path))?.mountPoint !== this.absolute(path)
    );
  }

  private absolute(path: string): string {
    return absolutePath(this.workingDirectory, path);
  }

  private leadsToMount(path: string): boolean {
    return this.table.mountsBelow(this.absolute(path)).length > 0;
  }

  private async reading<T>(path: string, call: (fs: FileSystem, at: string) => Promise<T>): Promise<T> {
    const target = await this.targetOf(path);
    if (!target) throw fileNotFound(`${this.uri}${this.absolute(path)} lies in no mount`);
    return call(target.fs, target.path);
  }

  private async changing<T>(
    operation: string,
    path: string,
    call: (fs: FileSystem, at: string) => Promise<T>,
  ): Promise<T> {
    const target = await this.targetOf(path);
    if (!target || this.leadsToMount(path)) throw readOnly(operation, this.absolute(path));
    return call(target.fs, target.path);
  }

  /** The real path of `source`, which is about to be moved to `destination`. */
  private async besides(operation: string, source: string, destination: string): Promise<string> {
    if (!this.canRemove(source)) throw readOnly(operation, this.absolute(source));
    const [from, to] = [source, destination].map((path) => this.table.mountHolding(this.absolute(path)));
    if (!to) throw readOnly(operation, this.absolute(destination));
    if (from && from !== to) throw ioError('Renames across Mount points not supported');
    return this.reading(source, (_fs, at) => Promise.resolve(at));
  }

  private tableDirectory(path: string): FileStatus {
    const { user } = this.others.context;
    const times = { modificationTime: this.openedAt, accessTime: this.openedAt };
    const sizes = { length: 0, replication: 0, blockSize: 0 };
    return { path, isDirectory: true, permission: 0o555, owner: user, group: user, ...times, ...sizes };
  }
}

function readOnly(operation: string, path: string): Error {
  return accessDenied(
    `InternalDir of ViewFileSystem is readonly, operation ${operation} not permitted on path ${path}.`,
  );
}

export const openView: FileSystemOpener = (authority, { conf }, others) =>
  new ViewFileSystem(`viewfs://${authority ?? ''}`, new MountTable(conf, authority), others);
