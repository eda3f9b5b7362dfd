// The library's own stream has no backpressure, so its block decoder is driven here, one block at a time.
import bitIterator, { type BitReader } from 'unbzip2-stream/lib/bit_iterator.js';
import library from 'unbzip2-stream/lib/bzip2.js';
import { unsupported } from '../errors.ts';
import { decodingWith, type Compression, type Decoder } from './compression.ts';

const BLOCK_UNIT_BYTES = 100_000;
const MAX_BLOCK_BYTES = 9 * BLOCK_UNIT_BYTES;
/** The decoder cannot wait for input, so it runs only when more than any compressed block is at hand. */
const LOOKAHEAD_BYTES = 2 * MAX_BLOCK_BYTES;
const OUTPUT_CHUNK_BYTES = 256 * 1024;

class Bzip2Decoder implements Decoder {
  private readonly queue: Buffer[] = [];
  private readonly scratch = new Int32Array(MAX_BLOCK_BYTES);
  private receivedBytes = 0;
  private bits: BitReader | undefined;
  private blockBytes = 0;
  /** Null between streams. */
  private checksum: number | null = null;

  *push(chunk: Buffer): Iterable<Buffer> {
    if (chunk.length > 0) this.queue.push(chunk);
    this.receivedBytes += chunk.length;
    while (this.unreadBytes > LOOKAHEAD_BYTES) yield* this.decodeBlock();
  }

  *end(): Iterable<Buffer> {
    while (this.unreadBytes > 0 || this.checksum !== null) yield* this.decodeBlock();
  }

  private get unreadBytes(): number {
    return this.receivedBytes - (this.bits?.bytesRead ?? 0);
  }

  private nextChunk(): Buffer {
    const chunk = this.queue.shift();
    if (!chunk) throw new Error('unexpected end of file');
    return chunk;
  }

  private decodeBlock(): Buffer[] {
    this.bits ??= bitIterator(() => this.nextChunk());
    if (this.checksum === null) this.blockBytes = library.header(this.bits) * BLOCK_UNIT_BYTES;
    const full: Buffer[] = [];
    let chunk = Buffer.allocUnsafe(OUTPUT_CHUNK_BYTES);
    let length = 0;
    const write = (byte: number): void => {
      if (length === OUTPUT_CHUNK_BYTES) {
        full.push(chunk);
        chunk = Buffer.allocUnsafe(OUTPUT_CHUNK_BYTES);
        length = 0;
      }
      chunk[length++] = byte;
    };
    this.checksum = library.decompress(this.bits, write, this.scratch, this.blockBytes, this.checksum ?? 0);
    return length > 0 ? [...full, chunk.subarray(0, length)] : full;
  }
}

function refuseToWrite(): never {
  throw unsupported('bzip2 is for input only');
}

export const bzip2: Compression = {
  ...decodingWith(() => new Bzip2Decoder()),
  compress: refuseToWrite,
  compressStream: refuseToWrite,
};
