/** The bytes of an edit segment: a run of checksummed batches, one for each sync. See docs/formats/namenode.md. */
import { crc32 } from 'node:zlib';
import { decodeEdits, encodeEdits, type Edit } from '../namespace/edits.ts';

/** 0xFF never occurs in UTF-8, so no file name can pass for the start of a batch. */
const MAGIC = Buffer.from([0xff, 0x54, 0x45]);
const FORMAT_VERSION = 1;

const Offset = { version: 3, firstTxid: 4, count: 12, length: 16, bodyCrc: 20, headerCrc: 24, body: 28 };

interface Batch {
  readonly firstTxid: number;
  readonly count: number;
  readonly body: Buffer;
  readonly end: number;
}

export interface ScannedSegment {
  /** The unbroken run of good batches from the start of the file. */
  readonly intact: Buffer;
  /** The last transaction in that run. */
  readonly lastTxid: number;
  /** Whether anything but padding follows the run. */
  readonly hasDebris: boolean;
  /** Whether a good batch follows the break. Only the last batch can be torn by a crash, so this is damage. */
  readonly resumesAtTxid?: number;
}

export function encodeBatch(firstTxid: number, edits: readonly Edit[]): Buffer[] {
  const body = encodeEdits(edits);
  const header = Buffer.allocUnsafe(Offset.body);
  header.set(MAGIC);
  header[Offset.version] = FORMAT_VERSION;
  header.writeBigUInt64BE(BigInt(firstTxid), Offset.firstTxid);
  header.writeUInt32BE(edits.length, Offset.count);
  header.writeUInt32BE(body.length, Offset.length);
  header.writeUInt32BE(crc32(body), Offset.bodyCrc);
  header.writeUInt32BE(crc32(header.subarray(0, Offset.headerCrc)), Offset.headerCrc);
  return [header, body];
}

function batchAt(bytes: Buffer, start: number): Batch | undefined {
  const bodyStart = start + Offset.body;
  if (bodyStart > bytes.length || bytes[start] !== MAGIC[0]) return undefined;
  const field = (offset: number): number => bytes.readUInt32BE(start + offset);
  if (crc32(bytes.subarray(start, start + Offset.headerCrc)) !== field(Offset.headerCrc)) return undefined;
  if (bytes[start + Offset.version] !== FORMAT_VERSION) {
    throw new Error(`its format is version ${bytes[start + Offset.version]}, which a later release wrote`);
  }
  const end = bodyStart + field(Offset.length);
  const body = bytes.subarray(bodyStart, end);
  if (end > bytes.length || crc32(body) !== field(Offset.bodyCrc)) return undefined;
  const firstTxid = Number(bytes.readBigUInt64BE(start + Offset.firstTxid));
  return { firstTxid, count: field(Offset.count), body, end };
}

/** Without `firstTxid`, the segment starts where its first batch says. */
export function scanSegment(bytes: Buffer, firstTxid = batchAt(bytes, 0)?.firstTxid ?? 1): ScannedSegment {
  let end = 0;
  let nextTxid = firstTxid;
  for (let batch = batchAt(bytes, 0); batch?.firstTxid === nextTxid; batch = batchAt(bytes, end)) {
    end = batch.end;
    nextTxid += batch.count;
  }
  let resumesAtTxid: number | undefined;
  for (let at = bytes.indexOf(MAGIC, end); at >= 0; at = bytes.indexOf(MAGIC, at + 1)) {
    resumesAtTxid = batchAt(bytes, at)?.firstTxid ?? resumesAtTxid;
  }
  const hasDebris = bytes.subarray(end).some((byte) => byte !== 0);
  return { intact: bytes.subarray(0, end), lastTxid: nextTxid - 1, hasDebris, resumesAtTxid };
}

/** Reads the `intact` part of a scanned segment, a batch at a time. */
export function* readBatches(intact: Buffer): Generator<{ firstTxid: number; edits: Edit[] }> {
  for (let batch = batchAt(intact, 0); batch; batch = batchAt(intact, batch.end)) {
    yield { firstTxid: batch.firstTxid, edits: decodeEdits(batch.body, batch.count) };
  }
}
