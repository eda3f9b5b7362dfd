import { codecNamed, type Codec } from '../../../common/codecs/index.ts';
import { Text, type DataInput, type DataOutput } from '../../../common/writables/index.ts';

const MAGIC = Buffer.from('SEQ');
const VERSION = 6;

export const SYNC_BYTES = 16;
/** Stands where a record's length would, before each sync marker. */
export const SYNC_ESCAPE = -1;

export interface SequenceFileHeader {
  readonly keyClass: string;
  readonly valueClass: string;
  /** Undefined when nothing is compressed. */
  readonly codec: Codec | undefined;
  /** Whether runs of records are compressed, rather than each value. */
  readonly inBlocks: boolean;
  readonly sync: Buffer;
}

/** Takes the first four bytes or more. The version byte tells a SequenceFile from text that starts with SEQ. */
export function isSequenceFile(head: Buffer): boolean {
  return head.subarray(0, MAGIC.length).equals(MAGIC) && head[MAGIC.length] <= VERSION;
}

export function writeHeader(out: DataOutput, header: SequenceFileHeader): void {
  out.writeBytes(MAGIC);
  out.writeByte(VERSION);
  Text.write(out, header.keyClass);
  Text.write(out, header.valueClass);
  out.writeByte(header.codec ? 1 : 0);
  out.writeByte(header.inBlocks ? 1 : 0);
  if (header.codec) Text.write(out, header.codec.className);
  const metadataCount = 0;
  out.writeInt(metadataCount);
  out.writeBytes(header.sync);
}

export function readHeader(input: DataInput): SequenceFileHeader {
  const head = input.readBytes(MAGIC.length + 1);
  if (!isSequenceFile(head)) throw new Error('it does not start as one does');
  const version = head[MAGIC.length];
  if (version !== VERSION) throw new Error(`it has version ${version}, and only ${VERSION} is read`);
  const keyClass = Text.read(input);
  const valueClass = Text.read(input);
  const isCompressed = input.readByte() !== 0;
  const inBlocks = input.readByte() !== 0;
  const codec = isCompressed ? codecNamed(Text.read(input)) : undefined;
  for (let metadataTexts = 2 * input.readInt(); metadataTexts > 0; metadataTexts--)
    input.skip(input.readVInt());
  return { keyClass, valueClass, codec, inBlocks, sync: Buffer.from(input.readBytes(SYNC_BYTES)) };
}
