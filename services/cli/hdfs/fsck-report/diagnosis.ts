/** Judges blocks from the NameNode's facts. */
import type { FsckBlock, FsckEntry, FsckReplica } from '../../../hdfs/protocol/fsck-protocol.ts';

export interface ClusterFacts {
  readonly liveNodeCount: number;
  readonly rackCount: number;
  readonly defaultReplication: number;
  readonly minReplication: number;
}

export interface BlockHealth {
  readonly live: number;
  readonly decommissioning: number;
  readonly decommissioned: number;
  readonly corruptReplicas: number;
  /** Replicas that can be read. */
  readonly usable: number;
  /** A block that cannot be read is corrupt if it has replicas at all, and otherwise missing. */
  readonly loss?: 'MISSING' | 'CORRUPT';
  /** Several replicas, all on one rack of several. */
  readonly isMisplaced: boolean;
}

export function countReplicas({ replicas }: FsckBlock): Omit<BlockHealth, 'isMisplaced'> {
  const count = (state: FsckReplica['state']): number =>
    replicas.filter((replica) => replica.state === state).length;
  const corruptReplicas = count('CORRUPT');
  const usable = replicas.length - corruptReplicas;
  return {
    live: count('LIVE'),
    decommissioning: count('DECOMMISSIONING'),
    decommissioned: count('DECOMMISSIONED'),
    corruptReplicas,
    usable,
    loss: usable > 0 ? undefined : corruptReplicas > 0 ? 'CORRUPT' : 'MISSING',
  };
}

export function diagnose(block: FsckBlock, file: FsckEntry, cluster: ClusterFacts): BlockHealth {
  const racks = new Set(block.replicas.filter(({ state }) => state !== 'CORRUPT').map(({ rack }) => rack));
  return {
    ...countReplicas(block),
    isMisplaced: cluster.rackCount > 1 && file.replication > 1 && racks.size === 1,
  };
}

export const isLost = (block: FsckBlock): boolean =>
  !block.underConstruction && countReplicas(block).usable === 0;

export const sizeOf = (blocks: readonly FsckBlock[]): number =>
  blocks.reduce((sum, { block }) => sum + block.numBytes, 0);
