import { viewOf, type DataInput, type Memory } from './data-input.ts';

const TWO_TO_32 = 2 ** 32;

/** Up to here a loop copies faster than a native call does. */
const LOOP_COPY_BYTES = 192;

/** A buffer that grows as it is written. Set `length` to 0 to use it again. */
export class DataOutput implements Memory {
  bytes: Buffer;
  view: DataView;
  length = 0;

  /** Once it outgrows `capacity` it takes at least `nextCapacity`, which saves the steps between. */
  constructor(
    capacity = 256,
    private readonly nextCapacity = 0,
  ) {
    this.bytes = Buffer.allocUnsafeSlow(capacity);
    this.view = viewOf(this.bytes);
  }

  /** Makes room for `count` more bytes. This may replace `bytes` and `view`. */
  reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.grow(count);
  }

  /** Adds `count` bytes for the caller to fill, and returns where they start. */
  advance(count: number): number {
    this.reserve(count);
    const start = this.length;
    this.length = start + count;
    return start;
  }

  writeByte(value: number): void {
    const at = this.advance(1);
    this.bytes[at] = value;
  }

  writeInt(value: number): void {
    const at = this.advance(4);
    this.view.setInt32(at, value);
  }

  writeLong(value: number): void {
    this.writeInt(Math.floor(value / TWO_TO_32));
    this.writeInt(value | 0);
  }

  /** Hadoop's VInt and VLong, which are not protobuf's varint. */
  writeVInt(value: number): void {
    if (value >= -112 && value <= 127) this.writeByte(value);
    else this.writeLongVInt(value);
  }

  writeBytes(bytes: Uint8Array): void {
    const at = this.advance(bytes.length);
    this.bytes.set(bytes, at);
  }

  /** Copies what is left of `input`, which does not move. */
  writeRest(input: DataInput): void {
    this.writeRange(input, input.position, input.end);
  }

  writeRange(source: Memory, start: number, end: number): void {
    const length = end - start;
    const at = this.advance(length);
    if (length > LOOP_COPY_BYTES) return this.bytes.set(source.bytes.subarray(start, end), at);
    const from = source.view;
    const to = this.view;
    if (length < 4) {
      for (let i = 0; i < length; i++) to.setUint8(at + i, from.getUint8(start + i));
      return;
    }
    // The last word may overlap the one before it, which spares a loop over the odd bytes.
    const last = length - 4;
    for (let i = 0; i < last; i += 4) to.setInt32(at + i, from.getInt32(start + i, true), true);
    to.setInt32(at + last, from.getInt32(start + last, true), true);
  }

  /** For text that is known to be ASCII, such as digits. */
  writeAscii(text: string): void {
    const at = this.advance(text.length);
    const { bytes } = this;
    for (let i = 0; i < text.length; i++) bytes[at + i] = text.charCodeAt(i);
  }

  /** A view of what was written, valid until the next write. */
  written(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  /** Gives away what was written, and starts again in a new buffer. */
  take(): Buffer {
    const written = this.written();
    this.length = 0;
    this.replace(this.bytes.length);
    return written;
  }

  private writeLongVInt(value: number): void {
    let magnitude = value < 0 ? -value - 1 : value;
    let size = 1;
    while (magnitude >= 256 ** size) size++;
    this.writeByte((value < 0 ? -120 : -112) - size);
    const start = this.advance(size);
    for (let at = start + size - 1; at >= start; at--) {
      this.bytes[at] = magnitude % 256;
      magnitude = Math.floor(magnitude / 256);
    }
  }

  private grow(count: number): void {
    const written = this.written();
    this.replace(Math.max(this.length + count, this.bytes.length * 2, this.nextCapacity));
    this.bytes.set(written);
  }

  private replace(capacity: number): void {
    this.bytes = Buffer.allocUnsafeSlow(capacity);
    this.view = viewOf(this.bytes);
  }
}
