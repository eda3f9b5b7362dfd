import type { Compression } from '../../../common/codecs/index.ts';
import { DataOutput, type DataInput } from '../../../common/writables/index.ts';
import { SYNC_ESCAPE, writeHeader, type SequenceFileHeader } from './header.ts';

const SYNC_INTERVAL_BYTES = 100 * 1024;

/** Turns serialised records into the bytes of a SequenceFile. */
export class SequenceFileEncoder {
  private readonly out = new DataOutput();
  private takenBytes = 0;
  private lastSyncEnd = 0;

  private readonly block = {
    keyLengths: new DataOutput(),
    keys: new DataOutput(),
    valueLengths: new DataOutput(),
    values: new DataOutput(),
  };
  private recordsInBlock = 0;

  constructor(
    private readonly header: SequenceFileHeader,
    private readonly compression: Compression | undefined,
    private readonly blockBytes: number,
  ) {
    writeHeader(this.out, header);
  }

  append(key: DataInput, value: DataInput): void {
    if (this.header.inBlocks) this.appendToBlock(key, value);
    else this.appendRecord(key, value);
  }

  /** The bytes that are ready, which the caller keeps. */
  take(): Buffer {
    this.takenBytes += this.out.length;
    return this.out.take();
  }

  /** The last bytes of the file. */
  finish(): Buffer {
    if (this.recordsInBlock > 0) this.writeBlock();
    return this.take();
  }

  private appendRecord(key: DataInput, value: DataInput): void {
    const { out } = this;
    if (this.takenBytes + out.length >= this.lastSyncEnd + SYNC_INTERVAL_BYTES) this.writeSync();
    const packed = this.compression?.compress(value.bytes.subarray(value.position, value.end));
    out.writeInt(key.remaining + (packed?.length ?? value.remaining));
    out.writeInt(key.remaining);
    out.writeRest(key);
    if (packed) out.writeBytes(packed);
    else out.writeRest(value);
  }

  private appendToBlock(key: DataInput, value: DataInput): void {
    const { keyLengths, keys, valueLengths, values } = this.block;
    keyLengths.writeVInt(key.remaining);
    keys.writeRest(key);
    valueLengths.writeVInt(value.remaining);
    values.writeRest(value);
    this.recordsInBlock++;
    if (Math.max(keys.length + values.length, this.recordsInBlock) >= this.blockBytes) this.writeBlock();
  }

  private writeBlock(): void {
    this.writeSync();
    this.out.writeVInt(this.recordsInBlock);
    for (const column of Object.values(this.block)) {
      const packed = this.compression?.compress(column.written()) ?? column.written();
      this.out.writeVInt(packed.length);
      this.out.writeBytes(packed);
      column.length = 0;
    }
    this.recordsInBlock = 0;
  }

  private writeSync(): void {
    this.out.writeInt(SYNC_ESCAPE);
    this.out.writeBytes(this.header.sync);
    this.lastSyncEnd = this.takenBytes + this.out.length;
  }
}
