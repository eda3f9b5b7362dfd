import { Readable, pipeline, type Transform } from 'node:stream';
import zlib from 'node:zlib';
import { toError } from '../errors.ts';
import type { Chunks, Compression } from './compression.ts';

const STREAM_OPTIONS = { chunkSize: 256 * 1024 };

/** What zlib's one-shot functions give with `info`, which Node's types leave out. */
interface Inflated {
  readonly buffer: Buffer;
  readonly engine: zlib.Zlib;
}

async function* through(transform: Transform, chunks: Chunks): Chunks {
  // A failure destroys the transform, and so reaches its reader.
  yield* pipeline(Readable.from(chunks, { objectMode: false }), transform, () => {});
}

function inflateAll(bytes: Buffer): Buffer {
  const pieces: Buffer[] = [];
  for (let position = 0; position < bytes.length;) {
    const { buffer, engine } = zlib.inflateSync(bytes.subarray(position), {
      info: true,
    }) as unknown as Inflated;
    pieces.push(buffer);
    position += engine.bytesWritten;
  }
  return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
}

/** zlib stops at the end of one stream, so each gets an inflater that starts on the bytes the last one left. */
async function* inflateStreams(chunks: Chunks): Chunks {
  const source = chunks[Symbol.asyncIterator]();
  const nextChunk = async (): Promise<Buffer | undefined> => {
    const next = await source.next();
    return next.done ? undefined : next.value;
  };

  async function feed(inflater: zlib.Inflate, first: Buffer): Promise<Buffer | undefined> {
    let fed = 0;
    for (let chunk: Buffer | undefined = first; chunk; chunk = await nextChunk()) {
      await new Promise((written) => inflater.write(chunk, written));
      fed += chunk.length;
      if (fed > inflater.bytesWritten) return chunk.subarray(inflater.bytesWritten - fed);
    }
    inflater.end();
    return undefined;
  }

  try {
    for (let unread = await nextChunk(); unread;) {
      const inflater = zlib.createInflate(STREAM_OPTIONS);
      const feeding = feed(inflater, unread).catch((error) => void inflater.destroy(toError(error)));
      yield* inflater;
      unread = await feeding;
    }
  } finally {
    await source.return?.();
  }
}

export const gzip: Compression = {
  compress: (bytes) => zlib.gzipSync(bytes),
  decompress: (bytes) => zlib.gunzipSync(bytes),
  compressStream: (chunks) => through(zlib.createGzip(STREAM_OPTIONS), chunks),
  decompressStream: (chunks) => through(zlib.createGunzip(STREAM_OPTIONS), chunks),
};

export const deflate: Compression = {
  compress: (bytes) => zlib.deflateSync(bytes),
  decompress: inflateAll,
  compressStream: (chunks) => through(zlib.createDeflate(STREAM_OPTIONS), chunks),
  decompressStream: inflateStreams,
};
