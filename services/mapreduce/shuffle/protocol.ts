import { createHmac, timingSafeEqual } from 'node:crypto';
import { ioError } from '../../common/errors.ts';
import type { ByteReader } from '../../common/io/byte-reader.ts';
import { vintSize } from '../../common/writables/data-input.ts';
import { DataInput, DataOutput, Text } from '../../common/writables/index.ts';

/** Both sides send these, and refuse a peer whose own differ. */
export const VERSION_HEADERS = { name: 'mapreduce', version: '1.0.0' };

const MAX_ATTEMPT_ID_BYTES = 1000;

/** It precedes each map's bytes in a reply. */
export interface ShuffleHeader {
  readonly attemptId: string;
  readonly storedLength: number;
  readonly rawLength: number;
  readonly reduce: number;
}

/** A request signs the port and the URL; a reply signs the request's signature. */
export function sign(key: Buffer, message: string): string {
  return createHmac('sha1', key).update(message).digest('base64');
}

export function isSigned(key: Buffer, message: string, signature: unknown): boolean {
  const expected = Buffer.from(sign(key, message));
  const given = Buffer.from(String(signature));
  return given.length === expected.length && timingSafeEqual(given, expected);
}

export function encodeHeader({ attemptId, storedLength, rawLength, reduce }: ShuffleHeader): Buffer {
  const out = new DataOutput();
  Text.write(out, attemptId);
  for (const field of [storedLength, rawLength, reduce]) out.writeVInt(field);
  return out.written();
}

export async function readHeader(reader: ByteReader): Promise<ShuffleHeader> {
  const readLength = async (most = Infinity): Promise<number> => {
    const [first] = await reader.read(1);
    const value = new DataInput(Buffer.of(first, ...(await reader.read(vintSize(first) - 1)))).readVInt();
    if (value < 0 || value > most) throw ioError(`A shuffle header holds the length ${value}`);
    return value;
  };
  return {
    attemptId: (await reader.read(await readLength(MAX_ATTEMPT_ID_BYTES))).toString(),
    storedLength: await readLength(),
    rawLength: await readLength(),
    reduce: await readLength(),
  };
}
