import { appendFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import type { Compression } from '../../../common/codecs/index.ts';
import { DataOutput } from '../../../common/writables/index.ts';
import type { RecordTypes } from '../../api/output-format.ts';
import type { Segment } from '../../shuffle/map-output.ts';
import { copyRecord, END_MARKER, writeRecord, type SortedCursor } from './records.ts';

const BLOCK_BYTES = 256 * 1024;

export interface SpillMeter {
  /** Told of each block as it reaches the disk. */
  spilled(records: number, bytes: number): void;
}

/** Writes segments of records, one after another, in Hadoop's IFile format. */
export class IFileWriter {
  /** Of what has reached the disk. */
  readonly stored = { records: 0, bytes: 0 };
  /** Shown the first block of each segment. */
  onSegmentStart?: (block: Buffer) => void;
  private readonly block = new DataOutput(BLOCK_BYTES + 4096);
  private blockRecords = 0;
  private checksum = 0;
  private segment = { offset: 0, rawLength: 0, storedLength: 0 };

  constructor(
    readonly path: string,
    private readonly meter: SpillMeter,
    private readonly compression?: Compression,
  ) {}

  write<K, V>(types: RecordTypes<K, V>, key: K, value: V): void {
    writeRecord(this.block, types, key, value);
    this.added();
  }

  copy(records: SortedCursor): void {
    while (records.next()) {
      for (let left = records.repeats; left > 0; left--) {
        copyRecord(this.block, records);
        this.added();
      }
    }
  }

  endSegment(): Segment {
    this.block.writeVInt(END_MARKER);
    this.block.writeVInt(END_MARKER);
    this.store(true);
    const ended = this.segment;
    this.segment = { offset: ended.offset + ended.storedLength, rawLength: 0, storedLength: 0 };
    this.checksum = 0;
    return ended;
  }

  private added(): void {
    this.blockRecords++;
    if (this.block.length >= BLOCK_BYTES) this.store(false);
  }

  private store(endsSegment: boolean): void {
    const { block, compression } = this;
    if (this.segment.rawLength === 0) this.onSegmentStart?.(block.written());
    this.segment.rawLength += block.length;
    if (compression) {
      const compressed = compression.compress(block.written());
      block.length = 0;
      block.writeBytes(compressed);
    }
    this.checksum = crc32(block.written(), this.checksum);
    if (endsSegment) block.writeInt(this.checksum);
    appendFileSync(this.path, block.written());
    this.segment.storedLength += block.length;
    this.stored.records += this.blockRecords;
    this.stored.bytes += block.length;
    this.meter.spilled(this.blockRecords, block.length);
    block.length = this.blockRecords = 0;
  }
}
