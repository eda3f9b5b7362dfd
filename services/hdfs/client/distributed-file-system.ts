import type { Readable } from 'node:stream';
import { umask } from '../../common/config/core-settings.ts';
import { fileNotFound, illegalArgument, ioError } from '../../common/errors.ts';
import type {
  BlockLocation,
  ContentSummary,
  CreateOptions,
  FileChecksum,
  FileStatus,
  FileSystem,
  FileWriter,
  ReadOptions,
  SpaceUsage,
} from '../../common/fs/file-system.ts';
import type { FileSystemContext, FileSystemOpener } from '../../common/fs/file-systems.ts';
import { absolutePath, childPath } from '../../common/fs/path.ts';
import type { RpcClient } from '../../common/rpc/client.ts';
import { displayName } from '../protocol/blocks.ts';
import type { HdfsFileStatus } from '../protocol/file-messages.ts';
import { KEEP_TIME } from '../protocol/file-messages.ts';
import type { DataClient } from './data-client.ts';
import { locateBlocks } from './locate-blocks.ts';
import { nameNodeAddress, NameNodeConnection, type NameNodeProxy } from './namenode-connection.ts';

export const openHdfs: FileSystemOpener = (authority, context) => {
  if (authority === undefined) throw illegalArgument('Incomplete HDFS URI, no host: hdfs:///');
  return new DistributedFileSystem(authority, context);
};

/** A client of one NameNode, Tusker's or Apache Hadoop's, and of its DataNodes. */
export class DistributedFileSystem implements FileSystem {
  readonly uri: string;
  readonly homeDirectory: string;
  readonly workingDirectory: string;
  /** For the administrative calls that `FileSystem` does not have. */
  readonly namenode: NameNodeProxy;
  readonly rpc: RpcClient;
  private readonly connection: NameNodeConnection;
  private dataClient: Promise<DataClient> | undefined;

  constructor(
    authority: string,
    private readonly context: FileSystemContext,
  ) {
    this.uri = `hdfs://${authority}`;
    this.homeDirectory = this.workingDirectory = `/user/${context.user}`;
    this.connection = new NameNodeConnection(nameNodeAddress(authority, context.conf), context);
    this.namenode = this.connection.proxy;
    this.rpc = this.connection.rpc;
  }

  async status(name: string): Promise<FileStatus | undefined> {
    const path = this.resolve(name);
    const { status } = await this.namenode.getFileInfo({ path });
    return status && toFileStatus(path, status);
  }

  async list(name: string): Promise<FileStatus[]> {
    const path = this.resolve(name);
    const children: FileStatus[] = [];
    for (let startAfter: Buffer = Buffer.alloc(0); ;) {
      const { listing } = await this.namenode.getListing({ path, startAfter, needLocation: false });
      if (!listing) throw fileNotFound(`File ${path} does not exist.`);
      for (const entry of listing.entries) {
        startAfter = entry.name;
        children.push(
          toFileStatus(entry.name.length > 0 ? childPath(path, entry.name.toString()) : path, entry),
        );
      }
      if (listing.remaining === 0) return children;
    }
  }

  async blockLocations(path: string): Promise<BlockLocation[]> {
    const { blocks } = await locateBlocks(this.namenode, this.resolve(path));
    return blocks.map(({ offset, block, locations }) => ({
      offset,
      length: block.numBytes,
      hosts: locations.map((node) => displayName(node.id)),
    }));
  }

  async contentSummary(path: string): Promise<ContentSummary> {
    return (await this.namenode.getContentSummary({ path: this.resolve(path) })).summary;
  }

  async checksum(path: string): Promise<FileChecksum> {
    return (await this.data()).checksum(this.resolve(path));
  }

  async spaceUsage(): Promise<SpaceUsage> {
    const { capacity, used, remaining } = await this.namenode.getFsStats({});
    return { capacity, used, remaining };
  }

  async open(path: string, options: ReadOptions = {}): Promise<Readable & { readonly length: number }> {
    return (await this.data()).open(this.resolve(path), options);
  }

  async create(path: string, options: CreateOptions = {}): Promise<FileWriter> {
    const permission = this.masked(options.permission ?? 0o666);
    return (await this.data()).create(this.resolve(path), { ...options, permission });
  }

  async append(path: string, { newBlock = false } = {}): Promise<FileWriter> {
    return (await this.data()).append(this.resolve(path), newBlock);
  }

  async truncate(path: string, length: number): Promise<boolean> {
    if (length < 0) throw illegalArgument(`Cannot truncate to a negative file size: ${length}.`);
    const clientName = (await this.data()).newClientName();
    return (await this.namenode.truncate({ path: this.resolve(path), length, clientName })).result;
  }

  async concat(target: string, sources: readonly string[]): Promise<void> {
    await this.namenode.concat({
      target: this.resolve(target),
      sources: sources.map((path) => this.resolve(path)),
    });
  }

  async mkdirs(name: string, permission = 0o777, { createParent = true } = {}): Promise<void> {
    const path = this.resolve(name);
    const mode = this.masked(permission);
    const { result } = await this.namenode.mkdirs({ path, permission: { mode }, createParent });
    if (!result) throw ioError(`Cannot create directory ${path}`);
  }

  async rename(from: string, to: string, { overwrite = false, toTrash = false } = {}): Promise<void> {
    await this.namenode.rename2({
      from: this.resolve(from),
      to: this.resolve(to),
      overwrite,
      moveToTrash: toTrash,
    });
  }

  async delete(path: string, { recursive = false } = {}): Promise<boolean> {
    return (await this.namenode.delete({ path: this.resolve(path), recursive })).result;
  }

  async setPermission(path: string, mode: number): Promise<void> {
    await this.namenode.setPermission({ path: this.resolve(path), permission: { mode } });
  }

  async setOwner(path: string, { owner, group }: { owner?: string; group?: string }): Promise<void> {
    await this.namenode.setOwner({ path: this.resolve(path), owner, group });
  }

  async setReplication(path: string, replication: number): Promise<boolean> {
    return (await this.namenode.setReplication({ path: this.resolve(path), replication })).result;
  }

  async setTimes(path: string, { modificationTime = KEEP_TIME, accessTime = KEEP_TIME }): Promise<void> {
    await this.namenode.setTimes({ path: this.resolve(path), modificationTime, accessTime });
  }

  /** Waits for the writers that have been ended. Any other is cut off, and its file is left to lease recovery. */
  async close(): Promise<void> {
    await (await this.dataClient)?.close();
    this.rpc.close();
  }

  private resolve(path: string): string {
    return absolutePath(this.workingDirectory, path);
  }

  private masked(permission: number): number {
    return permission & ~this.context.conf.get(umask);
  }

  /** Loaded on first use, since most commands move no data. */
  private data(): Promise<DataClient> {
    return (this.dataClient ??= import('./data-client.ts').then(
      ({ DataClient }) => new DataClient(this.connection, this.context),
    ));
  }
}

function toFileStatus(path: string, status: HdfsFileStatus): FileStatus {
  const { length, replication, blockSize, modificationTime, accessTime, owner, group, fileId } = status;
  return {
    path,
    isDirectory: status.type === 'DIRECTORY',
    length,
    replication,
    blockSize,
    modificationTime,
    accessTime,
    // A stock NameNode keeps flags, such as "has an ACL", above the mode bits.
    permission: status.permission.mode & 0o1777,
    owner,
    group,
    fileId,
  };
}
