/** The messages of DataTransferProtocol, by which block data moves. */
import {
  bool,
  bytes,
  enumeration,
  int64,
  message,
  optional,
  repeated,
  required,
  sfixed32,
  sfixed64,
  sint64,
  string,
  uint32,
  type ValueOf,
} from '../../common/protobuf/index.ts';
import { ChecksumType, DatanodeInfo, ExtendedBlock, StorageType } from './blocks.ts';

export const DATA_TRANSFER_VERSION = 28;

export const Op = { write: 80, read: 81, blockChecksum: 85, transfer: 86 } as const;

export const Status = enumeration({
  SUCCESS: 0,
  ERROR: 1,
  ERROR_CHECKSUM: 2,
  ERROR_INVALID: 3,
  ERROR_EXISTS: 4,
  ERROR_ACCESS_TOKEN: 5,
  CHECKSUM_OK: 6,
  ERROR_UNSUPPORTED: 7,
  OOB_RESTART: 8,
});
export type Status = ValueOf<typeof Status>;

export const WriteStage = enumeration({
  APPEND: 0,
  APPEND_RECOVERY: 1,
  STREAMING_RECOVERY: 3,
  CLOSE_RECOVERY: 5,
  CREATE: 6,
  COPY_OPEN: 7,
  COPY_FINALIZED: 8,
});
export type WriteStage = ValueOf<typeof WriteStage>;

export const ChecksumFormat = message('ChecksumFormat', {
  type: required(1, ChecksumType),
  bytesPerChecksum: required(2, uint32),
});
export type ChecksumFormat = ValueOf<typeof ChecksumFormat>;

const BaseHeader = message('BaseHeader', { block: required(1, ExtendedBlock) });
const header = required(
  1,
  message('ClientHeader', { base: required(1, BaseHeader), clientName: required(2, string) }),
);

export const ReadRequest = message('ReadRequest', {
  header,
  offset: required(2, int64),
  length: required(3, int64),
  sendChecksums: optional(4, bool, true),
});
export type ReadRequest = ValueOf<typeof ReadRequest>;

export const WriteRequest = message('WriteRequest', {
  header,
  /** The nodes after the receiver. */
  targets: repeated(2, DatanodeInfo),
  stage: required(4, WriteStage),
  pipelineSize: required(5, uint32),
  /** What the writer has had acknowledged, and what it has sent. */
  minBytes: required(6, int64),
  maxBytes: required(7, int64),
  newStamp: required(8, int64),
  checksums: required(9, ChecksumFormat),
  storageType: optional(11, StorageType),
  targetStorageTypes: repeated(12, StorageType),
});
export type WriteRequest = ValueOf<typeof WriteRequest>;

export const TransferRequest = message('TransferRequest', {
  header,
  targets: repeated(2, DatanodeInfo),
  targetStorageTypes: repeated(3, StorageType),
  targetStorageIds: repeated(4, string),
});
export type TransferRequest = ValueOf<typeof TransferRequest>;

const BlockChecksumOptions = message('BlockChecksumOptions', {
  mode: optional(1, enumeration({ MD5MD5CRC: 1, COMPOSITE_CRC: 2 }), 'MD5MD5CRC'),
});
export type CombineMode = ValueOf<typeof BlockChecksumOptions>['mode'];

export const BlockChecksumRequest = message('BlockChecksumRequest', {
  base: required(1, BaseHeader),
  options: optional(2, BlockChecksumOptions),
});

export const BlockChecksum = message('BlockChecksum', {
  bytesPerChecksum: required(1, uint32),
  checksumCount: required(2, int64),
  digest: required(3, bytes),
  type: optional(4, ChecksumType, 'CRC32'),
  options: optional(5, BlockChecksumOptions),
});
export type BlockChecksum = ValueOf<typeof BlockChecksum>;

export const OpResponse = message('OpResponse', {
  status: required(1, Status),
  /** `ip:port` of the node that a write could not set up; empty blames the one that answers. */
  firstBadLink: optional(2, string, ''),
  blockChecksum: optional(3, BlockChecksum),
  read: optional(
    4,
    message('ReadInfo', { checksums: required(1, ChecksumFormat), chunkOffset: required(2, int64) }),
  ),
  message: optional(5, string, ''),
  /** Tusker's own field: the connection takes another operation after this write. */
  reusable: optional(100, bool, false),
});
export type OpResponse = ValueOf<typeof OpResponse>;

export const ReadStatus = message('ReadStatus', { status: required(1, Status) });

export const PacketHeader = message('PacketHeader', {
  offset: required(1, sfixed64),
  seqno: required(2, sfixed64),
  isLast: required(3, bool),
  length: required(4, sfixed32),
  sync: optional(5, bool, false),
});

export const HEARTBEAT_SEQNO = -1;
export const FAILURE_SEQNO = -2;

/** One status for each node, the sender's first. A failed node's is the last. */
export const PipelineAck = message('PipelineAck', {
  seqno: required(1, sint64),
  statuses: repeated(2, Status),
  /** Tusker's own field: why the failed node failed. */
  reason: optional(100, string),
});
export type PipelineAck = ValueOf<typeof PipelineAck>;
