import { checksumMismatch, messageOf, systemCodeOf } from '../../../common/errors.ts';
import type { Disk, DiskFile, OpenMode } from '../../../common/platform/disk.ts';
import { Checksums, CHECKSUM_BYTES } from '../../transfer/checksums.ts';
import type { CrcType } from '../../transfer/crc.ts';
import type { ReplicaPaths } from './layout.ts';

export const META_HEADER_BYTES = 7;

const META_VERSION = 1;
const TYPE_BY_CODE: readonly (CrcType | undefined)[] = [undefined, 'CRC32', 'CRC32C'];

/** A replica's two files, open. */
export interface ReplicaFiles {
  readonly data: DiskFile;
  readonly meta: DiskFile;
}

export async function openFiles(disk: Disk, paths: ReplicaPaths, mode: OpenMode): Promise<ReplicaFiles> {
  const opening = [disk.open(paths.data, mode), disk.open(paths.meta, mode)];
  try {
    const [data, meta] = await Promise.all(opening);
    return { data, meta };
  } catch (error) {
    await Promise.allSettled(opening.map(async (file) => (await file).close()));
    throw mode === 'create' ? error : asDamage(error);
  }
}

/** Whatever had to be durable was synced, so a failure to close loses nothing. */
export async function closeFiles({ data, meta }: ReplicaFiles): Promise<void> {
  await Promise.allSettled([data.close(), meta.close()]);
}

export async function syncFiles({ data, meta }: ReplicaFiles): Promise<void> {
  await Promise.all([data.sync(), meta.sync()]);
}

/** Every kind of damage to a replica is a `checksumMismatch`. Running out of descriptors, say, is none. */
export function asDamage(cause: unknown): unknown {
  const code = systemCodeOf(cause);
  return code === 'ENOENT' || code === 'EIO' ? checksumMismatch(messageOf(cause), { cause }) : cause;
}

export function encodeMetaHeader({ type, bytesPerChecksum }: Checksums): Buffer {
  const header = Buffer.alloc(META_HEADER_BYTES);
  header.writeUInt16BE(META_VERSION);
  header.writeUInt8(TYPE_BY_CODE.indexOf(type), 2);
  header.writeUInt32BE(bytesPerChecksum, 3);
  return header;
}

export function decodeMetaHeader(header: Buffer): Checksums {
  try {
    const type = TYPE_BY_CODE[header.readUInt8(2)];
    if (header.readUInt16BE() !== META_VERSION || !type) throw new Error('unknown version or checksum type');
    return new Checksums(type, header.readUInt32BE(3));
  } catch (cause) {
    throw checksumMismatch('The meta file has no valid header', { cause });
  }
}

/** Where in the meta file the checksum of the chunk that holds `offset` lies. */
export function checksumPosition(checksums: Checksums, offset: number): number {
  return META_HEADER_BYTES + Math.floor(offset / checksums.bytesPerChecksum) * CHECKSUM_BYTES;
}

export function encodeCrc(crc: number): Buffer {
  const bytes = Buffer.allocUnsafe(CHECKSUM_BYTES);
  bytes.writeInt32BE(crc);
  return bytes;
}
