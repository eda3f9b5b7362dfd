/** CRC-32 and CRC-32C in plain JavaScript, so that a client bundle needs no native code. */

const SLICES = 16;

export class Crc {
  /** Row k holds each byte's CRC as if k zero bytes followed it. */
  private readonly table = new Int32Array(SLICES * 256);

  /** The polynomial is written with its lowest power in the top bit. */
  constructor(private readonly polynomial: number) {
    const { table } = this;
    for (let byte = 0; byte < 256; byte++) {
      let value = byte;
      for (let bit = 0; bit < 8; bit++) value = this.timesX(value);
      table[byte] = value;
    }
    for (let i = 256; i < table.length; i++) table[i] = (table[i - 256] >>> 8) ^ table[table[i - 256] & 255];
  }

  /** Continues `crc`, which is 0 for no bytes, over a range. The result is a signed 32-bit integer. */
  update(crc: number, view: DataView, start: number, end: number): number {
    const { table } = this;
    let state = ~crc;
    let at = start;
    for (; at + SLICES <= end; at += SLICES) {
      const a = view.getInt32(at, true) ^ state;
      const b = view.getInt32(at + 4, true);
      const c = view.getInt32(at + 8, true);
      const d = view.getInt32(at + 12, true);
      // The words that do not depend on the state come first, so that the processor can run ahead.
      // prettier-ignore
      state =
        table[d >>> 24] ^ table[256 + ((d >>> 16) & 255)] ^ table[512 + ((d >>> 8) & 255)] ^ table[768 + (d & 255)] ^
        table[1024 + (c >>> 24)] ^ table[1280 + ((c >>> 16) & 255)] ^ table[1536 + ((c >>> 8) & 255)] ^ table[1792 + (c & 255)] ^
        table[2048 + (b >>> 24)] ^ table[2304 + ((b >>> 16) & 255)] ^ table[2560 + ((b >>> 8) & 255)] ^ table[2816 + (b & 255)] ^
        table[3072 + (a >>> 24)] ^ table[3328 + ((a >>> 16) & 255)] ^ table[3584 + ((a >>> 8) & 255)] ^ table[3840 + (a & 255)];
    }
    for (; at < end; at++) state = (state >>> 8) ^ table[(state ^ view.getUint8(at)) & 255];
    return ~state;
  }

  /** Gives the function that turns the CRCs of two runs of bytes into that of both, the second of this length. */
  joiner(secondLength: number): (first: number, second: number) => number {
    const ONE = 1 << 31;
    let shift = ONE;
    let square = ONE >>> 8;
    for (let rest = secondLength; rest > 0; rest = Math.floor(rest / 2)) {
      if (rest % 2 === 1) shift = this.multiply(shift, square);
      square = this.multiply(square, square);
    }
    return (first, second) => this.multiply(first, shift) ^ second;
  }

  private multiply(left: number, right: number): number {
    let product = 0;
    for (let bits = left, term = right; bits !== 0; bits <<= 1, term = this.timesX(term)) {
      product ^= term & (bits >> 31);
    }
    return product;
  }

  private timesX(value: number): number {
    return (value >>> 1) ^ (this.polynomial & -(value & 1));
  }
}

export const CRCS = { CRC32: new Crc(0xedb88320), CRC32C: new Crc(0x82f63b78) } as const;

export type CrcType = keyof typeof CRCS;

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
