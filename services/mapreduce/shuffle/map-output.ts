import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { checksumMismatch, illegalArgument } from '../../common/errors.ts';
import { DataInput, DataOutput } from '../../common/writables/index.ts';

const INDEX_ENTRY_BYTES = 24;
const INDEX_CHECKSUM_BYTES = 8;

/** One partition's part of a map's output file. */
export interface Segment {
  readonly offset: number;
  /** Before compression, and without the checksum. */
  readonly rawLength: number;
  readonly storedLength: number;
}

/** Where a map attempt leaves its output, as Hadoop's own tasks do. */
export function mapOutputFiles(outputRoot: string, attemptId: string): { data: string; index: string } {
  const data = join(outputRoot, attemptId, 'file.out');
  return { data, index: `${data}.index` };
}

export function encodeIndex(segments: readonly Segment[]): Buffer {
  const out = new DataOutput();
  for (const { offset, rawLength, storedLength } of segments) {
    for (const field of [offset, rawLength, storedLength]) out.writeLong(field);
  }
  out.writeLong(crc32(out.written()));
  return out.written();
}

export function segmentInIndex(index: Buffer, partition: number): Segment {
  const entries = index.subarray(0, -INDEX_CHECKSUM_BYTES);
  if (index.length < INDEX_CHECKSUM_BYTES || index.readUInt32BE(index.length - 4) !== crc32(entries)) {
    throw checksumMismatch("A map output's index is damaged");
  }
  const input = new DataInput(entries.subarray(partition * INDEX_ENTRY_BYTES));
  if (input.remaining < INDEX_ENTRY_BYTES) throw illegalArgument(`The job has no reduce ${partition}`);
  return { offset: input.readLong(), rawLength: input.readLong(), storedLength: input.readLong() };
}
