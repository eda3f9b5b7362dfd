// Hadoop's framing for snappy and lz4. A stream is a run of blocks. A block is its plain length, then pieces
// until that length is reached; a piece is its compressed length, then its bytes. Lengths are big-endian int32.
import { decodingWith, type Compression, type Decoder } from './compression.ts';

export interface BlockAlgorithm {
  compress(plain: Buffer): Buffer;
  /** Fails rather than give more than `maxLength` bytes. */
  decompress(piece: Buffer, maxLength: number): Buffer;
}

const LENGTH_BYTES = 4;
/** Hadoop's readers hold a piece, compressed or plain, in a buffer of 256 KiB. */
const BLOCK_BYTES = 128 * 1024;
const MAX_PIECE_BYTES = 32 * 1024 * 1024;

class BlockDecoder implements Decoder {
  private held: Buffer[] = [];
  private heldBytes = 0;
  private wantedBytes = LENGTH_BYTES;
  private missingFromBlock = 0;

  constructor(private readonly algorithm: BlockAlgorithm) {}

  *push(chunk: Buffer): Iterable<Buffer> {
    this.held.push(chunk);
    this.heldBytes += chunk.length;
    if (this.heldBytes < this.wantedBytes) return;
    let bytes = this.held.length === 1 ? chunk : Buffer.concat(this.held);
    while (bytes.length >= (this.wantedBytes = this.sizeOfNext(bytes))) {
      if (this.missingFromBlock === 0) {
        this.missingFromBlock = bytes.readUInt32BE(0);
      } else {
        const piece = bytes.subarray(LENGTH_BYTES, this.wantedBytes);
        const plain = this.algorithm.decompress(piece, Math.min(this.missingFromBlock, MAX_PIECE_BYTES));
        this.missingFromBlock -= plain.length;
        yield plain;
      }
      bytes = bytes.subarray(this.wantedBytes);
    }
    this.held = bytes.length > 0 ? [bytes] : [];
    this.heldBytes = bytes.length;
  }

  end(): Iterable<Buffer> {
    if (this.heldBytes > 0 || this.missingFromBlock > 0) throw new Error('unexpected end of file');
    return [];
  }

  private sizeOfNext(bytes: Buffer): number {
    if (this.missingFromBlock === 0 || bytes.length < LENGTH_BYTES) return LENGTH_BYTES;
    const length = bytes.readUInt32BE(0);
    if (length > MAX_PIECE_BYTES) {
      throw new Error("it is damaged, or not in Hadoop's framing, which the stand-alone tools do not write");
    }
    return LENGTH_BYTES + length;
  }
}

export function blockFramed(algorithm: BlockAlgorithm): Compression {
  function compress(bytes: Buffer): Buffer {
    const parts: Buffer[] = [];
    for (let start = 0; start < bytes.length; start += BLOCK_BYTES) {
      const plain = bytes.subarray(start, start + BLOCK_BYTES);
      const piece = algorithm.compress(plain);
      const lengths = Buffer.allocUnsafe(2 * LENGTH_BYTES);
      lengths.writeUInt32BE(plain.length, 0);
      lengths.writeUInt32BE(piece.length, LENGTH_BYTES);
      parts.push(lengths, piece);
    }
    return Buffer.concat(parts);
  }

  return {
    ...decodingWith(() => new BlockDecoder(algorithm)),
    compress,
    async *compressStream(chunks) {
      for await (const chunk of chunks) yield compress(chunk);
    },
  };
}
