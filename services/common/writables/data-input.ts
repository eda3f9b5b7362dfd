import { endOfFile, ioError } from '../errors.ts';

const NO_BYTES = Buffer.alloc(0);
const NO_VIEW = new DataView(new ArrayBuffer(0));
const TWO_TO_32 = 2 ** 32;

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** How many bytes a VInt or VLong takes, given its first. */
export function vintSize(firstByte: number): number {
  if (firstByte < 0x80 || firstByte >= 0x90) return 1;
  return firstByte >= 0x88 ? 0x91 - firstByte : 0x89 - firstByte;
}

/** Whatever holds a buffer together with a view of the same bytes. */
export interface Memory {
  readonly bytes: Buffer;
  readonly view: DataView;
}

/** The bytes from `position` to `end` of a larger buffer. It is re-pointed, so that no record needs an object. */
export class DataInput implements Memory {
  bytes: Buffer = NO_BYTES;
  view: DataView = NO_VIEW;
  position = 0;
  end = 0;

  constructor(bytes?: Buffer) {
    if (bytes) this.reset(bytes);
  }

  get remaining(): number {
    return this.end - this.position;
  }

  reset(bytes: Buffer, position = 0, end = bytes.length): this {
    if (bytes !== this.bytes) {
      this.bytes = bytes;
      this.view = viewOf(bytes);
    }
    this.position = position;
    this.end = end;
    return this;
  }

  /** Like `reset`, but it shares the view that `memory` already has. */
  point(memory: Memory, position: number, end: number): this {
    if (memory.bytes !== this.bytes) {
      this.bytes = memory.bytes;
      this.view = memory.view;
    }
    this.position = position;
    this.end = end;
    return this;
  }

  /** Moves past `length` bytes, and returns where they start. */
  skip(length: number): number {
    const start = this.position;
    if (length < 0 || length > this.end - start) {
      throw endOfFile(`A value needs ${length} bytes where ${this.end - start} are left`);
    }
    this.position = start + length;
    return start;
  }

  /** Unsigned. */
  readByte(): number {
    return this.bytes[this.skip(1)];
  }

  readInt(): number {
    return this.view.getInt32(this.skip(4));
  }

  readLong(): number {
    const start = this.skip(8);
    return exact(this.view.getInt32(start) * TWO_TO_32 + this.view.getUint32(start + 4));
  }

  /** Hadoop's VInt and VLong, which are not protobuf's varint. */
  readVInt(): number {
    const first = this.readByte();
    return first < 0x80 ? first : this.readLongVInt(first);
  }

  /** A view of the next bytes, valid only as long as the buffer is. */
  readBytes(length: number): Buffer {
    const start = this.skip(length);
    return this.bytes.subarray(start, start + length);
  }

  private readLongVInt(first: number): number {
    if (first >= 0x90) return first - 0x100;
    let magnitude = 0;
    for (let left = vintSize(first) - 1; left > 0; left--) magnitude = magnitude * 256 + this.readByte();
    return exact(first < 0x88 ? -magnitude - 1 : magnitude);
  }
}

function exact(value: number): number {
  if (Number.isSafeInteger(value)) return value;
  throw ioError(`A number cannot hold the 64-bit value near ${value} exactly: read it as BigLong`);
}
