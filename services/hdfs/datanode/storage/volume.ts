import { dirname } from 'node:path';
import { ioError } from '../../../common/errors.ts';
import { replaceFile, type Disk, type DiskLock, type DiskSpace } from '../../../common/platform/disk.ts';
import { PoolLayout, type ReplicaPaths } from './layout.ts';

const LAYOUT_VERSION = 1;

export interface NodeIdentity {
  readonly clusterId: string;
  readonly datanodeUuid: string;
}

export interface SpaceLimits {
  readonly reserved: number;
  readonly capacity: number | undefined;
}

interface DirectorySync {
  readonly running: Promise<void>;
  next?: Promise<void>;
}

/** One data directory. */
export class Volume {
  /** Bytes of replicas, by block pool. */
  private readonly usage = new Map<string, number>();
  private readonly layouts = new Map<string, PoolLayout>();
  private readonly folders = new Map<string, Promise<void>>();
  private readonly directorySyncs = new Map<string, DirectorySync>();
  private space: DiskSpace = { capacity: 0, available: 0 };

  private constructor(
    private readonly disk: Disk,
    readonly directory: string,
    private readonly limits: SpaceLimits,
    private readonly lock: DiskLock,
  ) {}

  static async open(disk: Disk, directory: string, limits: SpaceLimits): Promise<Volume> {
    await disk.makeDirectories(`${directory}/current`);
    return new Volume(disk, directory, limits, await disk.lock(directory));
  }

  get used(): number {
    return [...this.usage.values()].reduce((sum, bytes) => sum + bytes, 0);
  }

  get capacity(): number {
    return Math.max(
      0,
      Math.min(this.space.capacity - this.limits.reserved, this.limits.capacity ?? Infinity),
    );
  }

  get remaining(): number {
    return Math.max(0, Math.min(this.space.available - this.limits.reserved, this.capacity - this.used));
  }

  usedBy(poolId: string): number {
    return this.usage.get(poolId) ?? 0;
  }

  charge(poolId: string, bytes: number): void {
    this.usage.set(poolId, this.usedBy(poolId) + bytes);
  }

  /** A disk that cannot even be measured has no room. */
  async measure(): Promise<void> {
    this.space = await this.disk.space(this.directory).catch(() => ({ ...this.space, available: 0 }));
  }

  layout(poolId: string): PoolLayout {
    const layout = this.layouts.get(poolId) ?? new PoolLayout(`${this.directory}/current/${poolId}`);
    this.layouts.set(poolId, layout);
    return layout;
  }

  async poolIds(): Promise<string[]> {
    return (await this.disk.list(`${this.directory}/current`)).filter((name) => name.startsWith('BP-'));
  }

  /** Undefined until the directory has joined a cluster. */
  async readIdentity(): Promise<NodeIdentity | undefined> {
    const path = `${this.directory}/current/VERSION`;
    if (!(await this.disk.stat(path))) {
      if ((await this.poolIds()).length === 0) return undefined;
      throw ioError(`${this.directory} holds blocks, but ${path} is missing`);
    }
    const text = (await this.disk.readFile(path)).toString();
    const [version, clusterId, datanodeUuid] = ['layoutVersion', 'clusterID', 'datanodeUuid'].map((key) =>
      new RegExp(`^${key}=(.+)$`, 'm').exec(text)?.[1].trim(),
    );
    if (!clusterId || !datanodeUuid) throw ioError(`${path} lacks its clusterID or its datanodeUuid`);
    if (Number(version) === LAYOUT_VERSION) return { clusterId, datanodeUuid };
    throw ioError(`${path} has layout version ${version}, and this release reads version ${LAYOUT_VERSION}`);
  }

  async writeIdentity({ clusterId, datanodeUuid }: NodeIdentity): Promise<void> {
    const text = `layoutVersion=${LAYOUT_VERSION}\nclusterID=${clusterId}\ndatanodeUuid=${datanodeUuid}\nstorageType=DATA_NODE\n`;
    await replaceFile(this.disk, `${this.directory}/current/VERSION`, Buffer.from(text));
  }

  /** Parent by parent, so that no caller builds on a folder that another has made and not yet synced. */
  makeFolder(folder: string): Promise<void> {
    if (!folder.startsWith(`${this.directory}/current/`)) return Promise.resolve();
    let made = this.folders.get(folder);
    if (!made) {
      made = this.makeFolder(dirname(folder)).then(() => this.disk.makeDirectories(folder));
      this.folders.set(folder, made);
      made.catch(() => this.folders.delete(folder));
    }
    return made;
  }

  /** Not durable before `syncFolder`. A crash may leave the two files apart, which the next start repairs. */
  async move(from: Omit<ReplicaPaths, 'folder'>, to: ReplicaPaths): Promise<void> {
    await this.makeFolder(to.folder);
    if (from.meta !== to.meta) await this.disk.rename(from.meta, to.meta);
    try {
      if (from.data !== to.data) await this.disk.rename(from.data, to.data);
    } catch (error) {
      // The caller goes on using the old names.
      if (from.meta !== to.meta) await this.disk.rename(to.meta, from.meta);
      throw error;
    }
  }

  /** Callers that arrive during one sync of a folder share the next. */
  syncFolder(folder: string): Promise<void> {
    const current = this.directorySyncs.get(folder);
    if (current) {
      return (current.next ??= Promise.allSettled([current.running]).then(() => this.syncFolder(folder)));
    }
    const running = this.disk.syncDirectory(folder).finally(() => this.directorySyncs.delete(folder));
    this.directorySyncs.set(folder, { running });
    return running;
  }

  close(): void {
    this.lock.release();
  }
}
