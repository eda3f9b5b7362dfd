/** The ways in which a replica comes to take data: it is new, reopened, or a copy of another node's. */
import { ioError } from '../../../common/errors.ts';
import { blockName, type ExtendedBlock } from '../../protocol/blocks.ts';
import type { WriteRequest } from '../../protocol/data-transfer.ts';
import type { ReplicaState } from '../../protocol/datanode-protocol.ts';
import type { Checksums } from '../../transfer/checksums.ts';
import type { BlockPool } from './block-pool.ts';
import type { ReplicaPaths } from './layout.ts';
import { checksumPosition, closeFiles, encodeCrc, openFiles, type ReplicaFiles } from './replica-files.ts';
import { ReplicaWriter } from './replica-writer.ts';
import { EMPTY_EXTENT, type Extent, type Replica } from './replica.ts';
import type { Volume } from './volume.ts';

export interface Intake {
  readonly writer: ReplicaWriter;
  /** Makes the names of the files durable. */
  syncNames(): Promise<void>;
  /** Shows readers what the whole pipeline has stored. Throws if the replica is no longer this writer's. */
  acknowledge(extent: Extent): void;
  /** After the last packet has been stored. */
  complete(sync: boolean): Promise<void>;
  /** Ends the write, whether it was completed or not. */
  release(): Promise<void>;
}

export function createReplica(pool: BlockPool, block: ExtendedBlock, checksums: Checksums): Promise<Intake> {
  return pool.inTurn(block.blockId, async () => {
    const { blockId, generationStamp } = block;
    if (pool.get(blockId)) throw ioError(`${blockName(block)} already exists on this DataNode`);
    const identity = { blockId, generationStamp, state: 'BEING_WRITTEN' } as const;
    const { volume, files } = await createFiles(pool, block, (volume) =>
      volume.layout(pool.id).home(identity),
    );
    const writer = new ReplicaWriter(pool.tools.clock, files, checksums, EMPTY_EXTENT);
    const replica = { ...identity, volume, ...EMPTY_EXTENT, footprint: 0, writer };
    pool.put(replica);
    return intakeOf(pool, replica, writer);
  });
}

/** For an append, or for a pipeline that is rebuilt. Bytes that were never acknowledged are dropped. */
export function reopenReplica(pool: BlockPool, request: WriteRequest, requested: Checksums): Promise<Intake> {
  const { block } = request.header.base;
  return pool.inTurn(block.blockId, async () => {
    const replica = pool.find(block);
    const generationStamp = request.newStamp;
    if (generationStamp < Math.max(replica.generationStamp, (replica.recoveryId ?? 0) + 1)) {
      throw ioError(`${blockName(replica)} has been recovered since stamp ${generationStamp} was issued`);
    }
    await pool.stopWriter(replica);
    checkLength(replica, request);
    const { extent, checksums } = await verifiedEnd(pool, replica, requested);
    await pool.transition(replica, { generationStamp, state: 'BEING_WRITTEN' });
    replica.tailCrc = extent.tailCrc;
    const files = await openFiles(pool.tools.disk, pool.pathsOf(replica), 'update');
    try {
      await cutFiles(files, checksums, extent);
    } catch (error) {
      await closeFiles(files);
      throw error;
    }
    replica.writer = new ReplicaWriter(pool.tools.clock, files, checksums, extent);
    return intakeOf(pool, replica, replica.writer);
  });
}

/** The copy gets its name only when it is whole and durable, and then replaces a stale or damaged replica. */
export async function receiveCopy(
  pool: BlockPool,
  block: ExtendedBlock,
  checksums: Checksums,
  state: ReplicaState,
): Promise<Intake> {
  const { blockId, generationStamp } = block;
  const serial = pool.nextCopySerial();
  const { volume, paths, files } = await createFiles(pool, block, (volume) =>
    volume.layout(pool.id).incomingCopy(serial),
  );
  const writer = new ReplicaWriter(pool.tools.clock, files, checksums, EMPTY_EXTENT);
  const complete = async (): Promise<void> => {
    await writer.close();
    const old = pool.get(blockId);
    if (old && old.generationStamp > generationStamp)
      throw ioError(`This DataNode has the later ${blockName(old)}`);
    if (old) await pool.discard(old);
    const replica = { blockId, generationStamp, state, volume, ...writer.extent, footprint: 0 };
    const home = pool.pathsOf(replica);
    try {
      await volume.move(paths, home);
      await volume.syncFolder(home.folder);
      pool.put(replica);
    } catch (error) {
      await pool.removeFiles(blockId, home);
      throw error;
    } finally {
      if (old) pool.observer?.replaced(blockId);
    }
  };
  return {
    writer,
    syncNames: () => Promise.resolve(),
    acknowledge: () => undefined,
    complete: () => pool.inTurn(blockId, complete),
    async release() {
      await writer.close();
      await pool.removeFiles(blockId, paths);
    },
  };
}

/** The checksum goes first: cut data under the old, longer chunk's CRC could not be verified after a crash. */
export async function cutFiles(
  { data, meta }: ReplicaFiles,
  checksums: Checksums,
  extent: Extent,
): Promise<void> {
  const { numBytes, tailCrc } = extent;
  if ((await data.size()) > numBytes) {
    if (numBytes % checksums.bytesPerChecksum !== 0) {
      await data.sync();
      await meta.write([encodeCrc(tailCrc)], checksumPosition(checksums, numBytes));
      await meta.sync();
    }
    await data.truncate(numBytes);
  }
  await meta.truncate(checksumPosition(checksums, 0) + checksums.sizeFor(numBytes));
}

function checkLength(replica: Replica, { stage, minBytes, maxBytes }: WriteRequest): void {
  const longest = stage === 'STREAMING_RECOVERY' ? maxBytes : minBytes;
  if (replica.numBytes < minBytes || replica.numBytes > longest) {
    const expected = longest > minBytes ? `${minBytes} to ${longest}` : minBytes;
    throw ioError(
      `${blockName(replica)} has ${replica.numBytes} bytes here, and the writer expects ${expected}`,
    );
  }
}

/** An empty replica may not have written its header yet, and is free to take the writer's format. */
async function verifiedEnd(
  pool: BlockPool,
  replica: Replica,
  requested: Checksums,
): Promise<{ extent: Extent; checksums: Checksums }> {
  if (replica.numBytes === 0) return { extent: EMPTY_EXTENT, checksums: requested };
  try {
    const reader = await pool.openReader(replica);
    return { extent: await reader.use(() => reader.prefix(replica.numBytes)), checksums: reader.checksums };
  } catch (error) {
    pool.noteFailure(replica, error);
    throw error;
  }
}

/** A volume that fails is passed over for the next. */
async function createFiles(
  pool: BlockPool,
  block: ExtendedBlock,
  pathsOn: (volume: Volume) => ReplicaPaths,
): Promise<{ volume: Volume; paths: ReplicaPaths; files: ReplicaFiles }> {
  let failure: unknown;
  for (const volume of pool.volumesFor(block.numBytes)) {
    const paths = pathsOn(volume);
    try {
      await volume.makeFolder(paths.folder);
      return { volume, paths, files: await openFiles(pool.tools.disk, paths, 'create') };
    } catch (error) {
      pool.tools.log.warn(`Cannot create ${paths.data}`, error);
      await pool.removeFiles(block.blockId, paths);
      failure = error;
    }
  }
  throw failure;
}

function intakeOf(pool: BlockPool, replica: Replica, writer: ReplicaWriter): Intake {
  let namesSynced: Promise<void> | undefined;
  const checkOwnership = (): void => {
    if (replica.writer !== writer) throw ioError(`${blockName(replica)} was taken from this writer`);
  };
  return {
    writer,
    syncNames: () => (namesSynced ??= replica.volume.syncFolder(pool.pathsOf(replica).folder)),
    acknowledge(extent) {
      checkOwnership();
      Object.assign(replica, extent);
    },
    complete: (sync) =>
      pool.inTurn(replica.blockId, async () => {
        checkOwnership();
        Object.assign(replica, writer.extent);
        try {
          await Promise.all([
            pool.stopWriter(replica),
            pool.transition(replica, { state: 'FINALIZED' }, sync),
          ]);
        } finally {
          pool.put(replica);
        }
      }),
    async release() {
      // The replica keeps its closed writer until then, so that whoever comes next waits for its last write.
      await writer.close();
      if (replica.writer !== writer) return;
      replica.writer = undefined;
      pool.put(replica);
    },
  };
}
