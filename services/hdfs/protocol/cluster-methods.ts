/** The calls of ClientProtocol about the file system as a whole, most of which dfsadmin makes. */
import {
  bool,
  Empty,
  enumeration,
  int64,
  message,
  optional,
  repeated,
  required,
  string,
  type ValueOf,
} from '../../common/protobuf/index.ts';
import { method } from '../../common/rpc/protocol.ts';
import { DatanodeInfo, LocatedBlock } from './blocks.ts';
import { BooleanResult, ServerDefaults } from './file-messages.ts';

export const SafeModeAction = enumeration({ LEAVE: 1, ENTER: 2, GET: 3, FORCE_EXIT: 4 });
export type SafeModeAction = ValueOf<typeof SafeModeAction>;

export const DatanodeReportType = enumeration({
  ALL: 1,
  LIVE: 2,
  DEAD: 3,
  DECOMMISSIONING: 4,
  ENTERING_MAINTENANCE: 5,
  IN_MAINTENANCE: 6,
});
export type DatanodeReportType = ValueOf<typeof DatanodeReportType>;

const DatanodeList = message('DatanodeList', { nodes: repeated(1, DatanodeInfo) });

const OpenFile = message('OpenFile', {
  fileId: required(1, int64),
  path: required(2, string),
  clientName: required(3, string),
  clientMachine: required(4, string),
});

const CorruptFileBlocks = message('CorruptFileBlocks', {
  /** One entry for each block that has no good replica. An empty page is the last. */
  paths: repeated(1, string),
  cookie: required(2, string),
});

export const clusterMethods = {
  getServerDefaults: method(
    Empty,
    message('GetServerDefaultsResponse', { defaults: required(1, ServerDefaults) }),
  ),
  /** An empty answer means that security is off. */
  getDelegationToken: method(Empty, Empty),
  msync: method(Empty, Empty),
  getHAServiceState: method(
    Empty,
    message('HAServiceStateResponse', {
      state: required(1, enumeration({ INITIALIZING: 0, ACTIVE: 1, STANDBY: 2, OBSERVER: 3 })),
    }),
  ),
  reportBadBlocks: method(message('ReportBadBlocksRequest', { blocks: repeated(1, LocatedBlock) }), Empty),

  getFsStats: method(
    Empty,
    message('GetFsStatsResponse', {
      capacity: required(1, int64),
      used: required(2, int64),
      remaining: required(3, int64),
      underReplicated: required(4, int64),
      /** Blocks with at least one corrupt replica. */
      corrupt: required(5, int64),
      missing: required(6, int64),
      missingWithReplicationOne: optional(7, int64, 0),
      bytesInFutureBlocks: optional(8, int64, 0),
      pendingDeletion: optional(9, int64, 0),
    }),
  ),
  getFsReplicatedBlockStats: method(
    Empty,
    message('GetFsReplicatedBlockStatsResponse', {
      underReplicated: required(1, int64),
      corrupt: required(2, int64),
      missing: required(3, int64),
      missingWithReplicationOne: required(4, int64),
      bytesInFutureBlocks: required(5, int64),
      pendingDeletion: required(6, int64),
      /** Under-replicated blocks that are down to their last replica. */
      highestPriority: optional(7, int64, 0),
    }),
  ),
  /** All zero, since nothing is erasure coded; the stock report asks all the same. */
  getFsECBlockGroupStats: method(
    Empty,
    message('GetFsECBlockGroupStatsResponse', {
      underReplicated: required(1, int64),
      corrupt: required(2, int64),
      missing: required(3, int64),
      bytesInFutureBlocks: required(4, int64),
      pendingDeletion: required(5, int64),
      highestPriority: optional(6, int64, 0),
    }),
  ),
  getDatanodeReport: method(
    message('GetDatanodeReportRequest', { type: required(1, DatanodeReportType) }),
    DatanodeList,
  ),
  getSlowDatanodeReport: method(Empty, DatanodeList),
  listCorruptFileBlocks: method(
    message('ListCorruptFileBlocksRequest', { path: required(1, string), cookie: optional(2, string) }),
    message('ListCorruptFileBlocksResponse', { corrupt: required(1, CorruptFileBlocks) }),
  ),
  /** In the order of file ids. */
  listOpenFiles: method(
    message('ListOpenFilesRequest', {
      afterFileId: required(1, int64),
      types: repeated(2, enumeration({ ALL_OPEN_FILES: 1, BLOCKING_DECOMMISSION: 2 })),
      path: optional(3, string, '/'),
    }),
    message('ListOpenFilesResponse', { files: repeated(1, OpenFile), hasMore: required(2, bool) }),
  ),

  /** The result says whether safe mode is on afterwards. */
  setSafeMode: method(message('SetSafeModeRequest', { action: required(1, SafeModeAction) }), BooleanResult),
  saveNamespace: method(Empty, message('SaveNamespaceResponse', { saved: optional(1, bool, true) })),
  rollEdits: method(Empty, message('RollEditsResponse', { newSegmentTxId: required(1, int64) })),
  refreshNodes: method(Empty, Empty),
};
