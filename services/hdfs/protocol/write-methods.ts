/** The calls of ClientProtocol that a writer makes while it holds a lease. */
import {
  bool,
  Empty,
  enumeration,
  int64,
  message,
  optional,
  repeated,
  required,
  sint64,
  string,
  uint32,
} from '../../common/protobuf/index.ts';
import { method } from '../../common/rpc/protocol.ts';
import { DatanodeId, DatanodeInfo, ExtendedBlock, LocatedBlock } from './blocks.ts';
import { BooleanResult, HdfsFileStatus, PathRequest, Permission, StatusResponse } from './file-messages.ts';

const path = required(1, string);
const BlockResponse = message('BlockResponse', { block: required(1, LocatedBlock) });

/** A `fileId` of 0 means that the file is to be found by its path. */
export const writeMethods = {
  create: method(
    message('CreateRequest', {
      path,
      permission: required(2, Permission),
      clientName: required(3, string),
      flags: required(4, uint32),
      createParent: required(5, bool),
      replication: required(6, uint32),
      blockSize: required(7, int64),
    }),
    StatusResponse,
  ),
  append: method(
    message('AppendRequest', { path, clientName: required(2, string), flags: optional(3, uint32, 0) }),
    message('AppendResponse', { block: optional(1, LocatedBlock), status: optional(2, HdfsFileStatus) }),
  ),
  truncate: method(
    message('TruncateRequest', { path, length: required(2, int64), clientName: required(3, string) }),
    BooleanResult,
  ),
  addBlock: method(
    message('AddBlockRequest', {
      path,
      clientName: required(2, string),
      previous: optional(3, ExtendedBlock),
      excluded: repeated(4, DatanodeInfo),
      fileId: optional(5, int64, 0),
      flags: repeated(7, enumeration({ NO_LOCAL_WRITE: 1, IGNORE_CLIENT_LOCALITY: 2 })),
      /** Tusker's own: the writer's node, which gets the first replica. */
      clientNodeName: optional(100, string),
    }),
    BlockResponse,
  ),
  abandonBlock: method(
    message('AbandonBlockRequest', {
      block: required(1, ExtendedBlock),
      path: required(2, string),
      clientName: required(3, string),
      fileId: optional(4, int64, 0),
    }),
    Empty,
  ),
  getAdditionalDatanode: method(
    message('GetAdditionalDatanodeRequest', {
      path,
      block: required(2, ExtendedBlock),
      existing: repeated(3, DatanodeInfo),
      excluded: repeated(4, DatanodeInfo),
      additionalCount: required(5, uint32),
      clientName: required(6, string),
      existingStorageIds: repeated(7, string),
      fileId: optional(8, int64, 0),
    }),
    BlockResponse,
  ),
  updateBlockForPipeline: method(
    message('UpdateBlockForPipelineRequest', {
      block: required(1, ExtendedBlock),
      clientName: required(2, string),
    }),
    BlockResponse,
  ),
  updatePipeline: method(
    message('UpdatePipelineRequest', {
      clientName: required(1, string),
      oldBlock: required(2, ExtendedBlock),
      newBlock: required(3, ExtendedBlock),
      nodes: repeated(4, DatanodeId),
      storageIds: repeated(5, string),
    }),
    Empty,
  ),
  fsync: method(
    message('FsyncRequest', {
      path,
      clientName: required(2, string),
      lastBlockLength: optional(3, sint64, -1),
      fileId: optional(4, int64, 0),
    }),
    Empty,
  ),
  complete: method(
    message('CompleteRequest', {
      path,
      clientName: required(2, string),
      last: optional(3, ExtendedBlock),
      fileId: optional(4, int64, 0),
    }),
    BooleanResult,
  ),
  renewLease: method(message('RenewLeaseRequest', { clientName: required(1, string) }), Empty),
  recoverLease: method(
    message('RecoverLeaseRequest', { path, clientName: required(2, string) }),
    BooleanResult,
  ),
  isFileClosed: method(PathRequest, BooleanResult),
};
