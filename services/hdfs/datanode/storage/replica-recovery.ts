/** One replica's part in a block recovery. */
import { ioError } from '../../../common/errors.ts';
import { blockName, type ExtendedBlock } from '../../protocol/blocks.ts';
import type { RecoveryCandidate } from '../../protocol/datanode-services.ts';
import type { BlockPool } from './block-pool.ts';
import { cutFiles } from './intake.ts';
import { salvage } from './load-replicas.ts';
import { closeFiles, openFiles, syncFiles } from './replica-files.ts';
import { ReplicaReader } from './replica-reader.ts';

export function beginRecovery(
  pool: BlockPool,
  block: ExtendedBlock,
  recoveryId: number,
): Promise<RecoveryCandidate | undefined> {
  return pool.inTurn(block.blockId, async () => {
    const replica = pool.get(block.blockId);
    if (!replica || replica.generationStamp < block.generationStamp) return undefined;
    if (recoveryId < Math.max(replica.generationStamp, replica.recoveryId ?? 0)) {
      throw ioError(`Recovery ${recoveryId} of ${blockName(replica)} has been overtaken by a later one`);
    }
    replica.recoveryId = recoveryId;
    await pool.stopWriter(replica);
    const valid = await salvage(pool.tools, pool.pathsOf(replica));
    return { claimedLength: replica.numBytes, validLength: valid.numBytes };
  });
}

export function finishRecovery(
  pool: BlockPool,
  { blockId, generationStamp, numBytes }: ExtendedBlock,
): Promise<void> {
  return pool.inTurn(blockId, async () => {
    const { disk, buffers } = pool.tools;
    const replica = pool.get(blockId);
    if (replica?.recoveryId !== generationStamp) {
      throw ioError(
        `Recovery ${generationStamp} of blk_${blockId} is not the one under way on this DataNode`,
      );
    }
    const paths = pool.pathsOf(replica);
    const valid = await salvage(pool.tools, paths);
    if (valid.numBytes < numBytes)
      throw ioError(`Only ${valid.numBytes} bytes of ${blockName(replica)} are intact`);
    const reader = await ReplicaReader.open(disk, buffers, paths, valid);
    const extent = await reader.use(() => reader.prefix(numBytes));
    const files = await openFiles(disk, paths, 'update');
    try {
      await cutFiles(files, reader.checksums, extent);
      Object.assign(replica, extent);
      await syncFiles(files);
    } finally {
      await closeFiles(files);
    }
    await pool.transition(replica, { generationStamp, state: 'FINALIZED' });
    pool.put(replica);
  });
}
