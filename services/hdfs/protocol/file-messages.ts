/** What the NameNode says about files and directories. */
import {
  bool,
  bytes,
  enumeration,
  int32,
  int64,
  message,
  optional,
  repeated,
  required,
  string,
  uint32,
  type ValueOf,
} from '../../common/protobuf/index.ts';
import { ChecksumType, LocatedBlocks } from './blocks.ts';

export const Permission = message('Permission', { mode: required(1, uint32) });

export const HdfsFileStatus = message('HdfsFileStatus', {
  type: required(1, enumeration({ DIRECTORY: 1, FILE: 2, SYMLINK: 3 })),
  /** The child's name in a listing; empty for the path that was asked about. */
  name: required(2, bytes),
  length: required(3, int64),
  permission: required(4, Permission),
  owner: required(5, string),
  group: required(6, string),
  modificationTime: required(7, int64),
  accessTime: required(8, int64),
  replication: optional(10, uint32, 0),
  blockSize: optional(11, int64, 0),
  locations: optional(12, LocatedBlocks),
  fileId: optional(13, int64, 0),
  childCount: optional(14, int32, -1),
});
export type HdfsFileStatus = ValueOf<typeof HdfsFileStatus>;

export const DirectoryListing = message('DirectoryListing', {
  entries: repeated(1, HdfsFileStatus),
  remaining: required(2, uint32),
});

/** A quota that is not set. As an argument of `setQuota` it clears one, and `LONG_MAX` keeps it. */
export const NO_QUOTA = -1;

/** In `setTimes`, leaves that time as it is. */
export const KEEP_TIME = -1;

export const ContentSummary = message('ContentSummary', {
  length: required(1, int64),
  fileCount: required(2, int64),
  directoryCount: required(3, int64),
  nameQuota: required(4, int64),
  spaceConsumed: required(5, int64),
  spaceQuota: required(6, int64),
});

export const QuotaUsage = message('QuotaUsage', {
  fileAndDirectoryCount: required(1, int64),
  nameQuota: required(2, int64),
  spaceConsumed: required(3, int64),
  spaceQuota: required(4, int64),
});

export const ServerDefaults = message('ServerDefaults', {
  blockSize: required(1, int64),
  bytesPerChecksum: required(2, uint32),
  writePacketSize: required(3, uint32),
  replication: required(4, uint32),
  fileBufferSize: required(5, uint32),
  trashIntervalMinutes: optional(7, int64, 0),
  checksumType: optional(8, ChecksumType),
  /** An empty string tells stock clients that there is no encryption. */
  keyProviderUri: optional(9, string),
});
export type ServerDefaults = ValueOf<typeof ServerDefaults>;

/** Bits of the `flags` of `create` and `append`. */
export const CreateFlag = { create: 0x01, overwrite: 0x02, append: 0x04, newBlock: 0x20 } as const;

export const PathRequest = message('PathRequest', { path: required(1, string) });
export const BooleanResult = message('BooleanResult', { result: required(1, bool) });
/** A missing path is no error: the status is absent. */
export const StatusResponse = message('StatusResponse', { status: optional(1, HdfsFileStatus) });
