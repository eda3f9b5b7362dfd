/** What a DataNode serves on its RPC port. */
import {
  bool,
  Empty,
  int64,
  message,
  optional,
  required,
  type ValueOf,
} from '../../common/protobuf/index.ts';
import { defineProtocol, method } from '../../common/rpc/protocol.ts';
import { ExtendedBlock } from './blocks.ts';

const block = required(1, ExtendedBlock);

export const clientDatanodeProtocol = defineProtocol(
  'org.apache.hadoop.hdfs.protocol.ClientDatanodeProtocol',
  1,
  {
    getReplicaVisibleLength: method(
      message('GetReplicaVisibleLengthRequest', { block }),
      message('GetReplicaVisibleLengthResponse', { length: required(1, int64) }),
    ),
    triggerBlockReport: method(
      message('TriggerBlockReportRequest', { incremental: required(1, bool) }),
      Empty,
    ),
  },
);

export const RecoveryCandidate = message('RecoveryCandidate', {
  /** What the replica has acknowledged, or held when its DataNode started. */
  claimedLength: required(1, int64),
  /** How far its bytes on disk match their checksums. */
  validLength: required(2, int64),
});
export type RecoveryCandidate = ValueOf<typeof RecoveryCandidate>;

/** Tusker's own. */
export const replicaProtocol = defineProtocol('tusker.hdfs.ReplicaProtocol', 1, {
  /** Stops the replica's writer, and shuts out every earlier stamp. No candidate means no usable replica. */
  beginRecovery: method(
    message('BeginRecoveryRequest', { block, recoveryId: required(2, int64) }),
    message('BeginRecoveryResponse', { candidate: optional(1, RecoveryCandidate) }),
  ),
  /** The block carries the agreed length, and the recovery id as its stamp. */
  finishRecovery: method(message('FinishRecoveryRequest', { block }), Empty),
  /** Checks every finalized replica now, at full speed, and reports the damaged ones to their NameNode. */
  scanBlocks: method(
    Empty,
    message('ScanBlocksResponse', { scanned: required(1, int64), damaged: required(2, int64) }),
  ),
});
