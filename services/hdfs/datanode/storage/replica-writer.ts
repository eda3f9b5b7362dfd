import { ioError, toError } from '../../../common/errors.ts';
import type { Clock } from '../../../common/platform/clock.ts';
import { Wakeup } from '../../../common/wakeup.ts';
import { CHECKSUM_BYTES, type Checksums } from '../../transfer/checksums.ts';
import { lengthOf, slicePieces, type Pieces } from '../../transfer/pieces.ts';
import {
  checksumPosition,
  closeFiles,
  encodeMetaHeader,
  META_HEADER_BYTES,
  syncFiles,
  type ReplicaFiles,
} from './replica-files.ts';
import type { Extent } from './replica.ts';

/** Syncing as the block grows leaves little to wait for when it closes. */
const EARLY_SYNC_BYTES = 8 * 1024 * 1024;

interface Batch {
  readonly number: number;
  readonly offset: number;
  readonly data: Buffer[];
  readonly sums: Buffer[];
  sync: boolean;
}

/** Adds to a replica's files. What arrives during one write to the disk is gathered into the next. */
export class ReplicaWriter {
  private readonly progress: Wakeup;
  private gathering: Batch | undefined;
  private batchesBegun = 0;
  private batchesStored = 0;
  private storing: Promise<void> | undefined;
  private earlySync: Promise<void> | undefined;
  private earlySyncedBytes: number;
  /** Bytes that have been promised to survive a power loss. */
  private durableBytes: number;
  private failure: Error | undefined;
  private closing: Promise<void> | undefined;

  constructor(
    clock: Clock,
    private readonly files: ReplicaFiles,
    readonly checksums: Checksums,
    /** All that has been accepted, stored or not. */
    public extent: Extent,
  ) {
    this.progress = new Wakeup(clock);
    this.durableBytes = this.earlySyncedBytes = extent.numBytes;
  }

  /**
   * Bytes that the replica already has are skipped. `sums` are stored as they are, so they must be in the
   * replica's format and begin on a chunk boundary; without them the caller vouches for the data.
   */
  append(offset: number, data: Pieces, sums: Buffer | undefined): void {
    if (this.failure) throw this.failure;
    const { checksums } = this;
    const { numBytes, tailCrc } = this.extent;
    if (offset > numBytes)
      throw ioError(`A packet begins at byte ${offset}, past the replica's ${numBytes} bytes`);
    const fresh = slicePieces(data, numBytes - offset);
    if (fresh.length === 0) return;

    const intoChunk = numBytes % checksums.bytesPerChecksum;
    const freshSums =
      sums?.subarray(checksums.sizeFor(numBytes - intoChunk - offset)) ??
      checksums.compute(fresh, intoChunk, tailCrc);
    const batch = this.batch();
    const replaced = intoChunk > 0 ? batch.sums.pop() : undefined;
    if (replaced) batch.sums.push(replaced.subarray(0, -CHECKSUM_BYTES));
    batch.sums.push(freshSums);
    for (const piece of fresh) batch.data.push(piece);
    this.extent = {
      numBytes: numBytes + lengthOf(fresh),
      tailCrc: freshSums.readInt32BE(freshSums.length - CHECKSUM_BYTES),
    };
  }

  /** Starts to store what has been appended, and gives a ticket for `stored`. */
  flush(sync: boolean): number {
    if (sync || this.batchesBegun === 0) this.batch().sync ||= sync;
    if (this.gathering && !this.failure) this.storing ??= this.storeBatches();
    return this.batchesBegun;
  }

  async stored(ticket: number): Promise<void> {
    await this.progress.until(() => this.batchesStored >= ticket || this.failure !== undefined);
    if (this.failure) throw this.failure;
  }

  /** Once this resolves, the writer never touches the files again. */
  close(): Promise<void> {
    this.failure ??= ioError('The replica was taken from this writer, by a recovery or a deletion');
    this.progress.notify();
    return (this.closing ??= Promise.all([this.storing, this.earlySync]).then(() => closeFiles(this.files)));
  }

  private batch(): Batch {
    const offset = this.extent.numBytes;
    return (this.gathering ??= { number: ++this.batchesBegun, offset, data: [], sums: [], sync: false });
  }

  private async storeBatches(): Promise<void> {
    for (let batch = this.gathering; batch && !this.failure; batch = this.gathering) {
      this.gathering = undefined;
      await this.failingForGood(this.store(batch));
      this.batchesStored = batch.number;
      this.progress.notify();
    }
    this.storing = undefined;
  }

  private async store({ number, offset, data, sums, sync }: Batch): Promise<void> {
    const { files, checksums } = this;
    const end = offset + lengthOf(data);
    await files.data.write(data, offset);
    // A new CRC that reached the disk ahead of its data would condemn the durable bytes of the same chunk.
    if (end > offset && checksums.chunkStart(offset) < this.durableBytes) await files.data.sync();
    const position = checksumPosition(checksums, offset);
    if (number === 1 && offset === 0) {
      await files.meta.write([encodeMetaHeader(checksums), ...sums], position - META_HEADER_BYTES);
    } else {
      await files.meta.write(sums, position);
    }

    if (sync) {
      await Promise.all([syncFiles(files), this.earlySync]);
      this.durableBytes = end;
    } else if (!this.earlySync && end - this.earlySyncedBytes >= EARLY_SYNC_BYTES) {
      this.earlySyncedBytes = end;
      this.earlySync = this.failingForGood(files.data.sync()).then(() => (this.earlySync = undefined));
    }
  }

  /** After a failed sync the kernel may have dropped the pages, so a second one that succeeds proves nothing. */
  private failingForGood(work: Promise<void>): Promise<void> {
    return work.catch((error) => void (this.failure ??= toError(error)));
  }
}
