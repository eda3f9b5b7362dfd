/** Bytes as they arrive. A Readable is one. */
export type Chunks = AsyncIterable<Buffer>;

/** One algorithm in Hadoop's framing. Streams may be concatenated: both readers go on to the last byte. */
export interface Compression {
  /** Gives a whole stream. */
  readonly compress: (bytes: Buffer) => Buffer;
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

export function decodingWith(start: () => Decoder): Pick<Compression, 'decompress' | 'decompressStream'> {
  return {
    decompress(bytes) {
      const decoder = start();
      return Buffer.concat([...decoder.push(bytes), ...decoder.end()]);
    },
    async *decompressStream(chunks) {
      const decoder = start();
      for await (const chunk of chunks) yield* decoder.push(chunk);
      yield* decoder.end();
    },
  };
}
