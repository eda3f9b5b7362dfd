/** Bytes as they arrive. A Readable is one. */
export type Chunks = AsyncIterable<Buffer>;

/** The most that is decompressed in one piece, so that a few damaged bytes cannot claim all memory. */
export const MAX_WHOLE_BYTES = 512 * 1024 * 1024;

/** One algorithm in Hadoop's framing. Streams may be concatenated: both readers go on to the last byte. */
export interface Compression {
  /** Gives a whole stream. */
  readonly compress: (bytes: Buffer) => Buffer;
  /** Fails past `MAX_WHOLE_BYTES`. */
  readonly decompress: (bytes: Buffer) => Buffer;
  readonly compressStream: (chunks: Chunks) => Chunks;
  /** Fails on a stream that is cut short. The reader may keep each chunk. */
  readonly decompressStream: (chunks: Chunks) => Chunks;
}

/** A synchronous decoder that is fed in pieces, and gives its output a block at a time. */
export interface Decoder {
  push(chunk: Buffer): Iterable<Buffer>;
  end(): Iterable<Buffer>;
}

export function joinWithinLimit(pieces: Iterable<Buffer>): Buffer {
  const held: Buffer[] = [];
  let length = 0;
  for (const piece of pieces) {
    if ((length += piece.length) > MAX_WHOLE_BYTES) {
      throw new Error(`it decompresses to more than ${MAX_WHOLE_BYTES} bytes`);
    }
    held.push(piece);
  }
  return held.length === 1 ? held[0] : Buffer.concat(held, length);
}

function* decodeAll(decoder: Decoder, bytes: Buffer): Iterable<Buffer> {
  yield* decoder.push(bytes);
  yield* decoder.end();
}

export function decodingWith(start: () => Decoder): Pick<Compression, 'decompress' | 'decompressStream'> {
  return {
    decompress: (bytes) => joinWithinLimit(decodeAll(start(), bytes)),
    async *decompressStream(chunks) {
      const decoder = start();
      for await (const chunk of chunks) yield* decoder.push(chunk);
      yield* decoder.end();
    },
  };
}
