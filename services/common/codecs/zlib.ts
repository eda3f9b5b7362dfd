import { Readable, pipeline, type Transform } from 'node:stream';
import zlib from 'node:zlib';
import { toError } from '../errors.ts';
import { joinWithinLimit, MAX_WHOLE_BYTES, type Chunks, type Compression } from './compression.ts';

const STREAM_OPTIONS = { chunkSize: 256 * 1024 };
const WHOLE_OPTIONS = { maxOutputLength: MAX_WHOLE_BYTES };

/** What zlib's one-shot functions give with `info`, which Node's types leave out. */
interface Inflated {
  readonly buffer: Buffer;
  readonly engine: zlib.Zlib;
}

async function* through(transform: Transform, chunks: Chunks): Chunks {
  // A failure destroys the transform, and so reaches its reader.
  yield* pipeline(Readable.from(chunks, { objectMode: false }), transform, () => {});
}

function* inflateEach(bytes: Buffer): Iterable<Buffer> {
  for (let position = 0; position < bytes.length;) {
    const { buffer, engine } = zlib.inflateSync(bytes.subarray(position), {
      ...WHOLE_OPTIONS,
      info: true,
    }) as unknown as Inflated;
    yield buffer;
    position += engine.bytesWritten;
  }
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
  decompress: (bytes) => zlib.gunzipSync(bytes, WHOLE_OPTIONS),
  compressStream: (chunks) => through(zlib.createGzip(STREAM_OPTIONS), chunks),
  decompressStream: (chunks) => through(zlib.createGunzip(STREAM_OPTIONS), chunks),
};

export const deflate: Compression = {
  compress: (bytes) => zlib.deflateSync(bytes),
  decompress: (bytes) => joinWithinLimit(inflateEach(bytes)),
  compressStream: (chunks) => through(zlib.createDeflate(STREAM_OPTIONS), chunks),
  decompressStream: inflateStreams,
};
