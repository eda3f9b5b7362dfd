/**
 * What DataNodes and the balancer say to a NameNode. The protocol is Tusker's own.
 *
 * A DataNode calls `handshake`, then `register`, which opens a session. It then keeps one `heartbeat` waiting
 * for commands, and sends one `report` at a time: first a full one, then each change as it happens.
 */
import { errorKind } from '../../common/errors.ts';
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
  uint32,
  type InputOf,
  type ValueOf,
} from '../../common/protobuf/index.ts';
import { defineProtocol, method } from '../../common/rpc/protocol.ts';
import { DatanodeId, ExtendedBlock, LocatedBlock } from './blocks.ts';

/** The session is unknown or has ended. The DataNode registers again, and sends a full report. */
export const unregisteredNode = errorKind('org.apache.hadoop.hdfs.protocol.UnregisteredNodeException');

/** The node is not let in, or another live node has its identity. The DataNode logs why, and keeps trying. */
export const disallowedNode = errorKind('org.apache.hadoop.hdfs.server.protocol.DisallowedDatanodeException');

export const NamespaceInfo = message('NamespaceInfo', {
  clusterId: required(1, string),
  poolId: required(2, string),
  /** The IP address from which the call came. */
  callerHost: required(3, string),
});
export type NamespaceInfo = ValueOf<typeof NamespaceInfo>;

export const StorageReport = message('StorageReport', {
  directory: required(1, string),
  capacity: required(2, int64),
  dfsUsed: required(3, int64),
  remaining: required(4, int64),
  blockPoolUsed: required(5, int64),
});
export type StorageReport = ValueOf<typeof StorageReport>;

export const Registration = message('Registration', {
  clusterId: required(1, string),
  poolId: required(2, string),
  /** The addresses that work inside the cluster. */
  id: required(3, DatanodeId),
  /** The same node as a client outside the cluster's network must dial it. */
  published: optional(4, DatanodeId),
  /** The rack that the node's own settings name. */
  rack: optional(5, string),
  /** The working data directories. Their figures add up to the node's; the node picks among them itself. */
  storages: repeated(6, StorageReport),
});
export type Registration = ValueOf<typeof Registration>;

export const Session = message('Session', {
  datanodeUuid: required(1, string),
  /** Differs with each registration, across NameNode restarts too. */
  token: required(2, string),
});
export type Session = ValueOf<typeof Session>;

export const Heartbeat = message('Heartbeat', {
  session: required(1, Session),
  storages: repeated(2, StorageReport),
  activeTransfers: required(3, uint32),
});
export type Heartbeat = ValueOf<typeof Heartbeat>;

/** Copy a finalized replica to each target. A damaged source is reported through `reportBadReplica`. */
export const ReplicateCommand = message('ReplicateCommand', {
  block: required(1, ExtendedBlock),
  targets: repeated(2, DatanodeId),
});
export type ReplicateCommand = ValueOf<typeof ReplicateCommand>;

/** Spares a replica with a later stamp than this, so that a late order cannot remove a recovered one. */
export const RemoveCommand = message('RemoveCommand', {
  blockId: required(1, int64),
  generationStamp: required(2, int64),
});
export type RemoveCommand = ValueOf<typeof RemoveCommand>;

/** Make the replicas of an open block agree, finalize them, then call `commitBlockSynchronization`. */
export const RecoverCommand = message('RecoverCommand', {
  /** Replicas with an earlier stamp than this take no part. */
  block: required(1, ExtendedBlock),
  /** A fresh stamp, which the recovered replicas will carry. */
  recoveryId: required(2, int64),
  /** Every node that may hold a replica, the receiver included. */
  nodes: repeated(3, DatanodeId),
  truncateTo: optional(4, int64),
});
export type RecoverCommand = ValueOf<typeof RecoverCommand>;

/** A reply can be lost: a NameNode orders again what it does not see done. */
export const Commands = message('Commands', {
  replicate: repeated(1, ReplicateCommand),
  /** Each is answered in a report's `removed`, even if the node had no such replica. */
  delete: repeated(2, RemoveCommand),
  /** For blocks that the NameNode does not know: as `delete`, but the files are set aside for a while. */
  quarantine: repeated(3, RemoveCommand),
  recover: repeated(4, RecoverCommand),
});
export type Commands = ValueOf<typeof Commands>;

/** `BEING_WRITTEN` has a live or recent writer; `AWAITING_RECOVERY` was open when its DataNode stopped. */
export const ReplicaState = enumeration({ FINALIZED: 0, BEING_WRITTEN: 1, AWAITING_RECOVERY: 2 });
export type ReplicaState = ValueOf<typeof ReplicaState>;

export interface ReportedReplica {
  readonly blockId: number;
  readonly generationStamp: number;
  readonly numBytes: number;
  readonly state: ReplicaState;
}

/** One column per property: about ten bytes a replica. */
export const ReplicaList = message('ReplicaList', {
  blockIds: repeated(1, int64, { packed: true }),
  stamps: repeated(2, int64, { packed: true }),
  lengths: repeated(3, int64, { packed: true }),
  states: repeated(4, ReplicaState, { packed: true }),
});
export type ReplicaList = ValueOf<typeof ReplicaList>;

export function packReplicas(replicas: readonly ReportedReplica[]): InputOf<typeof ReplicaList> {
  return {
    blockIds: replicas.map((replica) => replica.blockId),
    stamps: replicas.map((replica) => replica.generationStamp),
    lengths: replicas.map((replica) => replica.numBytes),
    states: replicas.map((replica) => replica.state),
  };
}

export function unpackReplicas({ blockIds, stamps, lengths, states }: ReplicaList): ReportedReplica[] {
  return blockIds.map((blockId, i) => ({
    blockId,
    generationStamp: stamps[i],
    numBytes: lengths[i],
    state: states[i],
  }));
}

/**
 * Every entry is the replica's state when the report was made, so applying reports in order gives the truth.
 * A full report is a run of these from `beginsFull` to `endsFull`: what the run did not list, the node lacks.
 * During a recovery a replica's stamp can be ahead of the NameNode's.
 */
export const Report = message('Report', {
  session: required(1, Session),
  /** Rises within a session. A report that is not past the last one applied is a repeat, and is ignored. */
  sequence: required(2, int64),
  replicas: required(3, ReplicaList),
  /** Applied first: a block that is also in `replicas` has had its replica replaced. */
  removed: repeated(4, int64, { packed: true }),
  beginsFull: optional(5, bool, false),
  endsFull: optional(6, bool, false),
});
export type Report = ValueOf<typeof Report>;

/** One node's replica of a block. */
export const ReplicaOnNode = message('ReplicaOnNode', {
  block: required(1, ExtendedBlock),
  datanodeUuid: required(2, string),
});
export type ReplicaOnNode = ValueOf<typeof ReplicaOnNode>;

export const BlockSynchronization = message('BlockSynchronization', {
  blockId: required(1, int64),
  recoveryId: required(2, int64),
  /** Zero when no replica held a byte: the block is then dropped from its file. */
  length: required(3, int64),
  /** The nodes that now hold a finalized replica of that length, stamped with `recoveryId`. */
  datanodeUuids: repeated(4, string),
});
export type BlockSynchronization = ValueOf<typeof BlockSynchronization>;

export const datanodeProtocol = defineProtocol('tusker.hdfs.DatanodeProtocol', 1, {
  handshake: method(Empty, NamespaceInfo),
  register: method(Registration, Session),
  /** Returns as soon as there are commands, and at the latest after the NameNode's heartbeat interval. */
  heartbeat: method(Heartbeat, Commands),
  report: method(Report, Empty),
  reportBadReplica: method(ReplicaOnNode, Empty),
  /** Fails if a later recovery of the block has begun. */
  commitBlockSynchronization: method(BlockSynchronization, Empty),
  /** A node's addresses inside the cluster, for a pipeline that a client named by published addresses. */
  lookUpNode: method(
    message('LookUpNodeRequest', { datanodeUuid: required(1, string) }),
    message('LookUpNodeResponse', { id: optional(1, DatanodeId) }),
  ),
});

/** For superusers. */
export const balancerProtocol = defineProtocol('tusker.hdfs.BalancerProtocol', 1, {
  /** Complete blocks that the node holds, from a random start, until their sizes reach `bytes`. */
  getBlocks: method(
    message('GetBlocksRequest', { datanodeUuid: required(1, string), bytes: required(2, int64) }),
    message('GetBlocksResponse', { blocks: repeated(1, LocatedBlock) }),
  ),
  /** When the block next has a replica too many, this is the one to delete. */
  preferToTrim: method(ReplicaOnNode, Empty),
});
