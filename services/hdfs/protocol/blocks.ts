/** Blocks and the nodes that hold them, in the shape that stock clients expect. */
import type { Address } from '../../common/address.ts';
import {
  bool,
  enumeration,
  int64,
  message,
  optional,
  repeated,
  required,
  string,
  uint32,
  type ValueOf,
} from '../../common/protobuf/index.ts';
import { Token } from '../../common/rpc/token.ts';

export const StorageType = enumeration({ DISK: 1, SSD: 2, ARCHIVE: 3, RAM_DISK: 4, PROVIDED: 5, NVDIMM: 6 });
export type StorageType = ValueOf<typeof StorageType>;

export const ChecksumType = enumeration({ NULL: 0, CRC32: 1, CRC32C: 2 });
export type ChecksumType = ValueOf<typeof ChecksumType>;

export const AdminState = enumeration({
  NORMAL: 0,
  DECOMMISSION_INPROGRESS: 1,
  DECOMMISSIONED: 2,
  ENTERING_MAINTENANCE: 3,
  IN_MAINTENANCE: 4,
});
export type AdminState = ValueOf<typeof AdminState>;

export const ExtendedBlock = message('ExtendedBlock', {
  poolId: required(1, string),
  blockId: required(2, int64),
  generationStamp: required(3, int64),
  numBytes: optional(4, int64, 0),
});
export type ExtendedBlock = ValueOf<typeof ExtendedBlock>;

export const DatanodeId = message('DatanodeId', {
  ipAddr: required(1, string),
  /** Always dialable, since a stock client may choose it over `ipAddr`. */
  hostName: required(2, string),
  datanodeUuid: required(3, string),
  xferPort: required(4, uint32),
  infoPort: required(5, uint32),
  ipcPort: required(6, uint32),
  /** Tusker's own field, which stock peers skip: the name that people and schedulers see. */
  nodeName: optional(100, string),
});
export type DatanodeId = ValueOf<typeof DatanodeId>;

export const DatanodeInfo = message('DatanodeInfo', {
  id: required(1, DatanodeId),
  capacity: optional(2, int64, 0),
  dfsUsed: optional(3, int64, 0),
  remaining: optional(4, int64, 0),
  blockPoolUsed: optional(5, int64, 0),
  lastUpdate: optional(6, int64, 0),
  xceiverCount: optional(7, uint32, 0),
  /** The rack, such as `/default-rack`. */
  location: optional(8, string),
  nonDfsUsed: optional(9, int64),
  adminState: optional(10, AdminState, 'NORMAL'),
  lastBlockReportTime: optional(15, int64, 0),
  numBlocks: optional(17, uint32, 0),
});
export type DatanodeInfo = ValueOf<typeof DatanodeInfo>;

export const LocatedBlock = message('LocatedBlock', {
  block: required(1, ExtendedBlock),
  offset: required(2, int64),
  locations: repeated(3, DatanodeInfo),
  corrupt: required(4, bool),
  token: required(5, Token),
  /** Stock writers index these two by location, so each needs one entry per location. */
  storageTypes: repeated(7, StorageType),
  storageIds: repeated(8, string),
});
export type LocatedBlock = ValueOf<typeof LocatedBlock>;

export const LocatedBlocks = message('LocatedBlocks', {
  /** Leaves out an incomplete last block: readers ask a DataNode for its length. */
  fileLength: required(1, int64),
  blocks: repeated(2, LocatedBlock),
  underConstruction: required(3, bool),
  lastBlock: optional(4, LocatedBlock),
  isLastBlockComplete: required(5, bool),
});
export type LocatedBlocks = ValueOf<typeof LocatedBlocks>;

/** `blk_1073741825_1001`, as logs and messages name a block. */
export function blockName(block: Pick<ExtendedBlock, 'blockId' | 'generationStamp'>): string {
  return `blk_${block.blockId}_${block.generationStamp}`;
}

export function displayName(node: DatanodeId): string {
  return node.nodeName ?? node.hostName;
}

export function transferAddress(node: DatanodeId): Address {
  return { host: node.ipAddr, port: node.xferPort };
}

export function ipcAddress(node: DatanodeId): Address {
  return { host: node.ipAddr, port: node.ipcPort };
}

export const DEFAULT_RACK = '/default-rack';
