import type { Readable, Writable } from 'node:stream';

export interface FileStatus {
  /** Absolute within its file system, with no scheme. */
  readonly path: string;
  readonly isDirectory: boolean;
  readonly length: number;
  readonly replication: number;
  readonly blockSize: number;
  readonly modificationTime: number;
  readonly accessTime: number;
  /** Mode bits, such as 0o755. */
  readonly permission: number;
  readonly owner: string;
  readonly group: string;
  /** On HDFS, it tells a file from an earlier one of the same name. */
  readonly fileId?: number;
}

export interface BlockLocation {
  readonly offset: number;
  readonly length: number;
  /** The node names that schedulers know, such as `user1.storm`. */
  readonly hosts: readonly string[];
}

export interface ContentSummary {
  readonly length: number;
  readonly fileCount: number;
  readonly directoryCount: number;
  /** Bytes on disk, counting every replica. */
  readonly spaceConsumed: number;
  /** -1 when there is none. */
  readonly nameQuota: number;
  readonly spaceQuota: number;
}

export interface SpaceUsage {
  readonly capacity: number;
  readonly used: number;
  readonly remaining: number;
}

export interface FileChecksum {
  readonly algorithm: string;
  readonly bytes: Buffer;
}

export interface ReadOptions {
  readonly offset?: number;
  /** The stream ends sooner if the file does. */
  readonly length?: number;
  /** True unless set. False salvages what is left of a damaged file. */
  readonly verifyChecksum?: boolean;
}

export interface RenameOptions {
  readonly overwrite?: boolean;
  /** The caller must then also be allowed to delete the whole source. */
  readonly toTrash?: boolean;
}

export interface CreateOptions {
  readonly overwrite?: boolean;
  readonly replication?: number;
  readonly blockSize?: number;
  /** True unless set. When false, a missing parent directory is `fileNotFound`. */
  readonly createParent?: boolean;
  /** Before the umask. */
  readonly permission?: number;
}

/** The file is closed, and on HDFS durable, when the stream finishes. A chunk may be reused once its write calls back. */
export interface FileWriter extends Writable, Pick<FileStatus, 'fileId'> {
  /** Resolves when every new reader will see what was written so far. */
  hflush(): Promise<void>;
  /** Resolves when what was written so far is also on disk. */
  hsync(): Promise<void>;
}

/**
 * Paths have no scheme; a relative one lies under `workingDirectory`. A failure is a `HadoopError` of the
 * kind that HDFS would raise (`fileNotFound`, `fileAlreadyExists`, `accessDenied`, `unsupported`).
 */
export interface FileSystem {
  /** Scheme and authority, such as `hdfs://cj.storm:9000` or `file://`. */
  readonly uri: string;
  readonly workingDirectory: string;
  readonly homeDirectory: string;

  /** Undefined when the path does not exist. */
  status(path: string): Promise<FileStatus | undefined>;
  /** A directory's children in the order of their names' bytes, or the file itself. */
  list(path: string): Promise<FileStatus[]>;
  blockLocations(path: string): Promise<BlockLocation[]>;
  contentSummary(path: string): Promise<ContentSummary>;
  checksum(path: string): Promise<FileChecksum | undefined>;
  spaceUsage(path: string): Promise<SpaceUsage>;

  /** A stream of Buffers, which the reader may keep. */
  open(path: string, options?: ReadOptions): Promise<Readable>;

  create(path: string, options?: CreateOptions): Promise<FileWriter>;
  append(path: string, options?: { readonly newBlock?: boolean }): Promise<FileWriter>;
  /** False while the cut is still being carried out; the file opens for writing again once it is. */
  truncate(path: string, length: number): Promise<boolean>;
  /** Moves the bytes of `sources` to the end of `target`, and removes them. */
  concat(target: string, sources: readonly string[]): Promise<void>;

  /** An existing directory is no error. */
  mkdirs(path: string, permission?: number, options?: Pick<CreateOptions, 'createParent'>): Promise<void>;
  /** Atomic. `to` is the new name itself: its parent must exist, and it must not, unless `overwrite` is set. */
  rename(from: string, to: string, options?: RenameOptions): Promise<void>;
  /** False when there was nothing to delete. It does not use the trash. */
  delete(path: string, options?: { readonly recursive?: boolean }): Promise<boolean>;

  setPermission(path: string, permission: number): Promise<void>;
  setOwner(path: string, names: { readonly owner?: string; readonly group?: string }): Promise<void>;
  setReplication(path: string, replication: number): Promise<boolean>;
  setTimes(path: string, times: Partial<Pick<FileStatus, 'modificationTime' | 'accessTime'>>): Promise<void>;

  close(): Promise<void>;
}
