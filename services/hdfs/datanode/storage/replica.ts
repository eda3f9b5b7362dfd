import type { ReplicaState } from '../../protocol/datanode-protocol.ts';
import type { ReplicaPaths } from './layout.ts';
import type { ReplicaWriter } from './replica-writer.ts';
import type { Volume } from './volume.ts';

/** A length together with the CRC of its last chunk, which a writer replaces as that chunk fills. */
export interface Extent {
  readonly numBytes: number;
  /** Matters only if the last chunk is short. */
  readonly tailCrc: number;
}

export interface Replica {
  readonly blockId: number;
  readonly volume: Volume;
  generationStamp: number;
  state: ReplicaState;
  /** What readers may see. While the replica is written, that is what the pipeline has acknowledged. */
  numBytes: number;
  /** Not kept for a finalized replica, whose meta file has it. */
  tailCrc: number;
  /** What the replica counts for in its volume's usage. */
  footprint: number;
  writer?: ReplicaWriter;
  /** The latest block recovery to have begun. Only a later stamp may touch the replica. */
  recoveryId?: number;
  /** Where a move that could not be undone may have left the meta file. */
  failedMoves?: ReplicaPaths[];
}

export const EMPTY_EXTENT: Extent = { numBytes: 0, tailCrc: 0 };
