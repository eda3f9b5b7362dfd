import { MAX_WHOLE_BYTES, type Compression } from '../../../common/codecs/index.ts';
import { endOfFile, ioError, messageOf } from '../../../common/errors.ts';
import { DataInput } from '../../../common/writables/index.ts';
import type { ByteWindow } from './byte-window.ts';
import { SYNC_BYTES, SYNC_ESCAPE, readHeader, type SequenceFileHeader } from './header.ts';

const INT_BYTES = 4;
const MAX_VINT_BYTES = 5;
const MAX_HEADER_BYTES = 16 * 1024 * 1024;

/** Visits serialised records that are in memory. It may be called until the next batch is asked for. */
export type RawBatch = (visit: (key: DataInput, value: DataInput) => void) => void;

/** What precedes each run of records, and lets a reader start in the middle of the file. */
export function syncMarker({ sync }: SequenceFileHeader): Buffer {
  return Buffer.concat([Buffer.alloc(INT_BYTES, SYNC_ESCAPE), sync]);
}

/** Whether `lengths` holds just `count` lengths, which add up to the whole of `column`. */
function measures(lengths: DataInput, count: number, column: DataInput): boolean {
  const [restOfLengths, restOfColumn] = [lengths, column].map(({ bytes }) => new DataInput(bytes));
  try {
    for (let index = 0; index < count; index++) restOfColumn.skip(restOfLengths.readVInt());
  } catch {
    return false;
  }
  return restOfLengths.remaining === 0 && restOfColumn.remaining === 0;
}

/** Reads one SequenceFile, whose name goes into every error. */
export class SequenceFileReader {
  private constructor(
    readonly path: string,
    readonly header: SequenceFileHeader,
    private readonly compression: Compression | undefined,
  ) {}

  /** Leaves `window` at the first record. */
  static async open(path: string, window: ByteWindow): Promise<SequenceFileReader> {
    for (let length = 256; ; length *= 4) {
      const hasMore = await window.fill(length);
      const start = window.input.position;
      try {
        const header = readHeader(window.input);
        return new SequenceFileReader(path, header, await header.codec?.load());
      } catch (cause) {
        if (!endOfFile.is(cause) || !hasMore || length >= MAX_HEADER_BYTES) {
          const reason = endOfFile.is(cause) ? 'it has no whole header' : messageOf(cause);
          throw ioError(`Cannot read ${path} as a SequenceFile: ${reason}`, { cause });
        }
        window.input.position = start;
      }
    }
  }

  /** Reads from a record or a sync marker, up to the first marker at or after the offset `end`. */
  async *batches(window: ByteWindow, end = Infinity): AsyncIterable<RawBatch> {
    const { input } = window;
    const marker = syncMarker(this.header);
    while (await window.fill(1)) {
      await this.require(window, INT_BYTES);
      if (input.view.getInt32(input.position) !== SYNC_ESCAPE && !this.header.inBlocks) {
        yield await this.readRecords(window);
        continue;
      }
      if (window.offset >= end) return;
      await this.require(window, INT_BYTES + SYNC_BYTES);
      if (!input.readBytes(marker.length).equals(marker))
        throw this.damaged(window, 'a sync marker is wrong');
      if (this.header.inBlocks) yield await this.readBlock(window);
    }
  }

  /** The whole records that are in the window, up to the next sync marker; at least one. */
  private async readRecords(window: ByteWindow): Promise<RawBatch> {
    const { input } = window;
    await this.require(window, 2 * INT_BYTES + this.checkLength(window, input.view.getInt32(input.position)));
    const records = new DataInput().point(input, input.position, input.end);
    while (input.remaining >= 2 * INT_BYTES) {
      const length = input.view.getInt32(input.position);
      if (length < 0 || 2 * INT_BYTES + length > input.remaining) break;
      if (input.view.getUint32(input.position + INT_BYTES) > length) {
        throw this.damaged(window, 'a key is longer than its record');
      }
      input.skip(2 * INT_BYTES + length);
    }
    records.end = input.position;

    return (visit) => {
      const key = new DataInput();
      const value = new DataInput();
      while (records.remaining > 0) {
        const length = records.readInt();
        const keyLength = records.readInt();
        key.point(records, records.skip(keyLength), records.position);
        if (this.compression) value.reset(this.decompress(window, records.readBytes(length - keyLength)));
        else value.point(records, records.skip(length - keyLength), records.position);
        visit(key, value);
      }
    };
  }

  private async readBlock(window: ByteWindow): Promise<RawBatch> {
    const count = await this.readLength(window);
    const readColumn = async (): Promise<DataInput> => {
      const length = await this.readLength(window);
      await this.require(window, length);
      return new DataInput(this.decompress(window, window.input.readBytes(length)));
    };
    const keyLengths = await readColumn();
    const keys = await readColumn();
    const valueLengths = await readColumn();
    const values = await readColumn();
    if (!measures(keyLengths, count, keys) || !measures(valueLengths, count, values)) {
      throw this.damaged(window, `a block does not hold the ${count} records that it states`);
    }

    return (visit) => {
      const key = new DataInput();
      const value = new DataInput();
      for (let index = 0; index < count; index++) {
        key.point(keys, keys.skip(keyLengths.readVInt()), keys.position);
        value.point(values, values.skip(valueLengths.readVInt()), values.position);
        visit(key, value);
      }
    };
  }

  private async readLength(window: ByteWindow): Promise<number> {
    await window.fill(MAX_VINT_BYTES);
    let length: number;
    try {
      length = window.input.readVInt();
    } catch {
      throw this.damaged(window, 'it is cut short');
    }
    return this.checkLength(window, length);
  }

  private checkLength(window: ByteWindow, length: number): number {
    if (length >= 0 && length <= MAX_WHOLE_BYTES) return length;
    throw this.damaged(window, `a length of ${length} is outside the limit of ${MAX_WHOLE_BYTES}`);
  }

  private async require(window: ByteWindow, length: number): Promise<void> {
    if (!(await window.fill(length))) throw this.damaged(window, 'it is cut short');
  }

  private decompress(window: ByteWindow, packed: Buffer): Buffer {
    try {
      return this.compression?.decompress(packed) ?? packed;
    } catch (cause) {
      throw this.damaged(window, messageOf(cause));
    }
  }

  private damaged(window: ByteWindow, reason: string): Error {
    return ioError(`The SequenceFile ${this.path} is damaged near offset ${window.offset}: ${reason}`);
  }
}
