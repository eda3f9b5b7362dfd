declare module 'snappyjs' {
  const snappyjs: {
    compress: (plain: Buffer) => Buffer;
    uncompress: (compressed: Buffer, maxLength: number) => Buffer;
  };
  export default snappyjs;
}

declare module 'unbzip2-stream/lib/bit_iterator.js' {
  export interface BitReader {
    readonly bytesRead: number;
  }
  export default function bitIterator(nextChunk: () => Buffer): BitReader;
}

declare module 'unbzip2-stream/lib/bzip2.js' {
  import type { BitReader } from 'unbzip2-stream/lib/bit_iterator.js';
  const bzip2: {
    /** Gives the block size, in units of 100,000 bytes. */
    header(bits: BitReader): number;
    /** Decodes one block. Gives the stream's checksum so far, or null at the stream's end. */
    decompress(
      bits: BitReader,
      write: (byte: number) => void,
      scratch: Int32Array,
      blockBytes: number,
      checksum: number,
    ): number | null;
  };
  export default bzip2;
}
