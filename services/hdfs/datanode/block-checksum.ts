import { createHash } from 'node:crypto';
import { illegalArgument } from '../../common/errors.ts';
import type { BlockChecksum, CombineMode } from '../protocol/data-transfer.ts';
import { CHECKSUM_BYTES } from '../transfer/checksums.ts';
import { CRCS } from '../transfer/crc.ts';
import { encodeCrc } from './storage/replica-files.ts';
import type { ReplicaReader } from './storage/replica-reader.ts';

const CHUNKS_PER_READ = 16_384;

/** Digests the stored checksums of a replica's first `length` bytes. */
export async function blockChecksum(
  reader: ReplicaReader,
  length: number,
  mode: CombineMode,
): Promise<BlockChecksum> {
  if (length < 0 || length > reader.numBytes) {
    throw illegalArgument(`The replica has ${reader.numBytes} bytes, not ${length}`);
  }
  const { checksums } = reader;
  const { type, bytesPerChecksum } = checksums;
  const md5 = createHash('md5');
  let composite = 0;
  const add = (sums: Buffer, chunkLength: number): void => {
    if (mode === 'MD5MD5CRC') return void md5.update(sums);
    const join = CRCS[type].joiner(chunkLength);
    for (let at = 0; at < sums.length; at += CHECKSUM_BYTES)
      composite = join(composite, sums.readInt32BE(at));
  };

  const wholeEnd = checksums.chunkStart(length);
  const step = CHUNKS_PER_READ * bytesPerChecksum;
  for (let start = 0; start < wholeEnd; start += step) {
    add(await reader.sums(start, Math.min(start + step, wholeEnd)), bytesPerChecksum);
  }
  if (length > wholeEnd) {
    const isWholeReplica = length === reader.numBytes;
    const tail = isWholeReplica
      ? await reader.sums(wholeEnd, length)
      : encodeCrc((await reader.prefix(length)).tailCrc);
    add(tail, length - wholeEnd);
  }
  return {
    type,
    bytesPerChecksum,
    checksumCount: checksums.sizeFor(reader.numBytes) / CHECKSUM_BYTES,
    digest: mode === 'MD5MD5CRC' ? md5.digest() : encodeCrc(composite),
    options: { mode },
  };
}
