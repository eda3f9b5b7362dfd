import { ioError } from '../../common/errors.ts';
import type { ByteReader } from '../../common/io/byte-reader.ts';
import { HEARTBEAT_SEQNO, PacketHeader } from '../protocol/data-transfer.ts';
import type { Pieces } from './pieces.ts';

export interface Packet {
  readonly seqno: number;
  /** Where in the block the data begins. */
  readonly offset: number;
  readonly length: number;
  readonly isLast: boolean;
  /** The data must be on disk before it is acknowledged. */
  readonly sync: boolean;
  readonly sums: Buffer;
  readonly data: Pieces;
}

const MAX_PACKET_BYTES = 16 * 1024 * 1024;
const PAYLOAD_LENGTH_BYTES = 4;
const PREFIX_BYTES = PAYLOAD_LENGTH_BYTES + 2;

export function emptyPacket(
  seqno: number,
  offset: number,
  flags?: Partial<Pick<Packet, 'isLast' | 'sync'>>,
): Packet {
  return { seqno, offset, length: 0, isLast: false, sync: false, sums: Buffer.alloc(0), data: [], ...flags };
}

export const HEARTBEAT_PACKET = emptyPacket(HEARTBEAT_SEQNO, 0);

/** The payload's length counts itself, the checksums and the data, but not the header. */
export function encodePacket({ seqno, offset, length, isLast, sync, sums, data }: Packet): Buffer[] {
  const header = PacketHeader.encode({ offset, seqno, isLast, length, sync: sync || undefined });
  const head = Buffer.allocUnsafe(PREFIX_BYTES + header.length);
  head.writeInt32BE(PAYLOAD_LENGTH_BYTES + sums.length + length);
  head.writeUInt16BE(header.length, PAYLOAD_LENGTH_BYTES);
  head.set(header, PREFIX_BYTES);
  return sums.length > 0 ? [head, sums, ...data] : [head, ...data];
}

export async function readPacket(reader: ByteReader): Promise<Packet> {
  const prefix = await reader.read(PREFIX_BYTES);
  const bodyLength = prefix.readInt32BE() - PAYLOAD_LENGTH_BYTES;
  const headerLength = prefix.readUInt16BE(PAYLOAD_LENGTH_BYTES);
  if (bodyLength < 0 || bodyLength > MAX_PACKET_BYTES) {
    throw ioError(`A packet of ${bodyLength} bytes is outside the limit of ${MAX_PACKET_BYTES}`);
  }
  if (reader.buffered < headerLength + bodyLength) await reader.fill(headerLength + bodyLength);
  const { seqno, offset, length, isLast, sync } = PacketHeader.decode(reader.take(headerLength));
  if (length < 0 || length > bodyLength || offset < 0) {
    throw ioError(`A packet of ${bodyLength} bytes claims ${length} bytes of data at offset ${offset}`);
  }
  const sums = reader.take(bodyLength - length);
  return { seqno, offset, length, isLast, sync, sums, data: reader.takePieces(length) };
}
