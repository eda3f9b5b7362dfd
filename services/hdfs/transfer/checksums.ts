import { illegalArgument } from '../../common/errors.ts';
import type { ChecksumFormat } from '../protocol/data-transfer.ts';
import { CRCS, viewOf, type CrcType } from './crc.ts';
import { lengthOf, type Pieces } from './pieces.ts';

export const CHECKSUM_BYTES = 4;

const MAX_BYTES_PER_CHECKSUM = 8 * 1024 * 1024;

/** A block is cut into chunks of `bytesPerChecksum`, and each has a big-endian CRC. The last may be short. */
export class Checksums implements ChecksumFormat {
  constructor(
    readonly type: CrcType,
    readonly bytesPerChecksum: number,
  ) {
    if (bytesPerChecksum < 1 || bytesPerChecksum > MAX_BYTES_PER_CHECKSUM) {
      throw illegalArgument(
        `A checksum must cover 1 to ${MAX_BYTES_PER_CHECKSUM} bytes, not ${bytesPerChecksum}`,
      );
    }
  }

  /** Undefined for data that travels without checksums. */
  static of({ type, bytesPerChecksum }: ChecksumFormat): Checksums | undefined {
    return type === 'NULL' ? undefined : new Checksums(type, bytesPerChecksum);
  }

  /** How many bytes of checksums `length` bytes of data have. */
  sizeFor(length: number): number {
    return Math.ceil(length / this.bytesPerChecksum) * CHECKSUM_BYTES;
  }

  chunkStart(offset: number): number {
    return offset - (offset % this.bytesPerChecksum);
  }

  /** The most whole chunks that fit in `length`, and at least one. */
  wholeChunks(length: number): number {
    return Math.max(this.chunkStart(length), this.bytesPerChecksum);
  }

  /** The data may continue a chunk that already has `headLength` bytes, whose CRC is `headCrc`. */
  compute(data: Pieces, headLength = 0, headCrc = 0): Buffer {
    const { bytesPerChecksum } = this;
    const algorithm = CRCS[this.type];
    const sums = Buffer.allocUnsafe(this.sizeFor(headLength + lengthOf(data)));
    const out = viewOf(sums);
    let written = 0;
    let crc = headLength > 0 ? headCrc : 0;
    let room = bytesPerChecksum - headLength;
    for (const piece of data) {
      const view = viewOf(piece);
      for (let at = 0; at < piece.length;) {
        const end = Math.min(at + room, piece.length);
        crc = algorithm.update(crc, view, at, end);
        room -= end - at;
        at = end;
        if (room > 0) break;
        out.setInt32(written, crc);
        written += CHECKSUM_BYTES;
        crc = 0;
        room = bytesPerChecksum;
      }
    }
    if (written < sums.length) out.setInt32(written, crc);
    return sums;
  }

  /** Where in the data the first chunk begins that does not match its checksum, if there is one. */
  findDamage(data: Pieces, sums: Buffer): number | undefined {
    const actual = this.compute(data);
    if (actual.equals(sums)) return undefined;
    let index = 0;
    while (index < actual.length && actual[index] === sums[index]) index++;
    return Math.floor(index / CHECKSUM_BYTES) * this.bytesPerChecksum;
  }
}
