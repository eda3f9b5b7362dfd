import { checksumMismatch } from '../../../common/errors.ts';
import type { Disk, DiskFile } from '../../../common/platform/disk.ts';
import { PACKET_BYTES, type BufferPool } from '../../transfer/buffer-pool.ts';
import { CHECKSUM_BYTES, type Checksums } from '../../transfer/checksums.ts';
import { CRCS, viewOf } from '../../transfer/crc.ts';
import type { ReplicaPaths } from './layout.ts';
import {
  asDamage,
  checksumPosition,
  closeFiles,
  decodeMetaHeader,
  openFiles,
  type ReplicaFiles,
} from './replica-files.ts';
import { EMPTY_EXTENT, type Extent } from './replica.ts';

/** Read with the header, which spares a small block any other read of its meta file. */
const META_HEAD_BYTES = 2048;

export interface Span {
  readonly offset: number;
  readonly data: Buffer;
  readonly sums: Buffer;
}

/** A replica as it was when it was opened, whatever is appended to it later. Damage is a `checksumMismatch`. */
export class ReplicaReader {
  private tailCrc: number | undefined;

  private constructor(
    private readonly files: ReplicaFiles,
    private readonly buffers: BufferPool,
    private readonly metaHead: Buffer,
    readonly checksums: Checksums,
    readonly numBytes: number,
  ) {}

  /** Without a `tailCrc`, the one in the meta file is taken. */
  static async open(
    disk: Disk,
    buffers: BufferPool,
    paths: ReplicaPaths,
    { numBytes, tailCrc }: { numBytes: number; tailCrc?: number },
  ): Promise<ReplicaReader> {
    const files = await openFiles(disk, paths, 'read');
    try {
      const head = await readUpTo(files.meta, Buffer.allocUnsafe(META_HEAD_BYTES), 0);
      const reader = new ReplicaReader(files, buffers, head, decodeMetaHeader(head), numBytes);
      if (numBytes % reader.checksums.bytesPerChecksum !== 0) {
        reader.tailCrc =
          tailCrc ?? (await reader.sums(reader.checksums.chunkStart(numBytes), numBytes)).readInt32BE();
      }
      return reader;
    } catch (error) {
      await closeFiles(files);
      throw error;
    }
  }

  /** The checksums of a range that begins on a chunk boundary, and ends on one or with the replica. */
  async sums(start: number, end: number): Promise<Buffer> {
    const size = this.checksums.sizeFor(end - start);
    const sums = await this.storedSums(start, size);
    if (sums.length < size) throw checksumMismatch(`The meta file ends before the checksum of byte ${end}`);
    if (end === this.numBytes && size > 0 && this.tailCrc !== undefined) {
      sums.writeInt32BE(this.tailCrc, size - CHECKSUM_BYTES);
    }
    return sums;
  }

  /** Covers a range with whole chunks, a packet's worth at a time. A span's data is reused for the next. */
  async *spans(from: number, to: number, { verify }: { verify: boolean }): AsyncGenerator<Span, void> {
    const { checksums } = this;
    const end = Math.min(checksums.chunkStart(to + checksums.bytesPerChecksum - 1), this.numBytes);
    const step = checksums.wholeChunks(PACKET_BYTES);
    const buffer = this.buffers.take(step);
    for (let offset = checksums.chunkStart(from); offset < end; offset += step) {
      const length = Math.min(step, end - offset);
      const [data, sums] = await Promise.all([
        readUpTo(this.files.data, buffer.subarray(0, length), offset),
        this.sums(offset, offset + length),
      ]);
      if (data.length < length) throw checksumMismatch(`The block file ends at byte ${offset + data.length}`);
      const damage = verify ? checksums.findDamage([data], sums) : undefined;
      if (damage !== undefined) throw checksumMismatch(`Checksum error at byte ${offset + damage}`);
      yield { offset, data, sums };
    }
    // Not after a failure, when a read or a socket may still be using the buffer.
    this.buffers.give(buffer);
  }

  /** The replica's first `numBytes`, with a CRC for the last chunk that is made from verified data. */
  async prefix(numBytes: number): Promise<Extent> {
    let tailCrc = 0;
    if (numBytes % this.checksums.bytesPerChecksum !== 0) {
      for await (const { offset, data } of this.spans(numBytes - 1, numBytes, { verify: true })) {
        tailCrc = this.checksums.compute([data.subarray(0, numBytes - offset)]).readInt32BE();
      }
    }
    return { numBytes, tailCrc };
  }

  /** How much of the files on disk agree, whatever length the replica was opened with. For use after a crash. */
  async validExtent(): Promise<Extent> {
    const { checksums } = this;
    const buffer = Buffer.allocUnsafe(checksums.wholeChunks(PACKET_BYTES));
    for (let offset = 0; ; offset += buffer.length) {
      const data = await readUpTo(this.files.data, buffer, offset);
      const sums = await this.storedSums(offset, checksums.sizeFor(data.length));
      const damage = checksums.findDamage([data], sums);
      if (damage === undefined && data.length === buffer.length) continue;
      const chunkStart = damage ?? checksums.chunkStart(data.length);
      const chunk = data.subarray(chunkStart, chunkStart + checksums.bytesPerChecksum);
      const tail = matchingPrefix(checksums, chunk, sums.subarray(checksums.sizeFor(chunkStart)));
      return { numBytes: offset + chunkStart + tail.numBytes, tailCrc: tail.tailCrc };
    }
  }

  /** Bytes past the end are covered by no checksum, so only the file's size shows them. */
  async checkNothingFollows(): Promise<void> {
    const size = await this.files.data.size();
    if (size > this.numBytes) throw checksumMismatch(`The block file has grown to ${size} bytes`);
  }

  /** Closes the files once `work` has ended. */
  async use<T>(work: (reader: ReplicaReader) => Promise<T>): Promise<T> {
    try {
      return await work(this);
    } finally {
      await closeFiles(this.files);
    }
  }

  private async storedSums(offset: number, size: number): Promise<Buffer> {
    const position = checksumPosition(this.checksums, offset);
    if (position + size <= this.metaHead.length) return this.metaHead.subarray(position, position + size);
    return readUpTo(this.files.meta, Buffer.allocUnsafe(size), position);
  }
}

async function readUpTo(file: DiskFile, into: Buffer, position: number): Promise<Buffer> {
  try {
    return into.subarray(0, await file.read(into, position));
  } catch (error) {
    throw asDamage(error);
  }
}

/** Data is written before its checksum, so the stored CRC may be that of an earlier, shorter form of the chunk. */
function matchingPrefix(checksums: Checksums, chunk: Buffer, sums: Buffer): Extent {
  if (sums.length < CHECKSUM_BYTES) return EMPTY_EXTENT;
  const tailCrc = sums.readInt32BE();
  const view = viewOf(chunk);
  let longest = EMPTY_EXTENT;
  for (let at = 0, crc = 0; at < chunk.length; at++) {
    crc = CRCS[checksums.type].update(crc, view, at, at + 1);
    if (crc === tailCrc) longest = { numBytes: at + 1, tailCrc };
  }
  return longest;
}
