import type { Setting } from '../config/setting.ts';
import { HadoopError, illegalArgument, ioError, messageOf, unsupported } from '../errors.ts';
import type { Chunks, Compression } from './compression.ts';

export { MAX_WHOLE_BYTES } from './compression.ts';
export type { Chunks, Compression };

export interface Codec {
  readonly name: string;
  /** The Java class that settings and SequenceFile headers name. */
  readonly className: string;
  readonly suffix: string;
  load(): Promise<Compression>;
}

const PACKAGE = 'org.apache.hadoop.io.compress';

function codec(name: string, javaName: string, suffix: string, load: Codec['load']): Codec {
  return { name, className: `${PACKAGE}.${javaName}`, suffix, load };
}

const deflate = codec('deflate', 'DefaultCodec', '.deflate', async () => (await import('./zlib.ts')).deflate);
const bzip2 = codec('bzip2', 'BZip2Codec', '.bz2', async () => (await import('./bzip2.ts')).bzip2);

const CODECS = [
  deflate,
  codec('gzip', 'GzipCodec', '.gz', async () => (await import('./zlib.ts')).gzip),
  codec('snappy', 'SnappyCodec', '.snappy', async () => (await import('./snappy.ts')).snappy),
  codec('lz4', 'Lz4Codec', '.lz4', async () => (await import('./lz4.ts')).lz4),
  bzip2,
];

/** Read as text, these would give a result made of noise. */
const UNREADABLE_SUFFIX = /\.(zst|lzo|lzo_deflate|xz|zip|7z|rar|tgz|tar(\.gz|\.bz2)?)$/i;

/** Undefined for a file that is not compressed. */
export function codecForPath(path: string): Codec | undefined {
  if (UNREADABLE_SUFFIX.test(path)) {
    const readable = CODECS.map(({ suffix }) => suffix).join(', ');
    throw unsupported(`Cannot read ${path}: unpack it first. The suffixes with a codec are ${readable}`);
  }
  return CODECS.find(({ suffix }) => path.toLowerCase().endsWith(suffix));
}

/** Takes a Java class name, with or without its package, or a short name such as `gzip`. */
export function codecNamed(name: string): Codec {
  const shorten = (text: string): string =>
    text
      .replace(`${PACKAGE}.`, '')
      .toLowerCase()
      .replace(/codec$/, '');
  const wanted = shorten(name.trim());
  const found = CODECS.find((known) => known.name === wanted || shorten(known.className) === wanted);
  if (found) return found;
  throw illegalArgument(`No codec is named ${name}; there are ${CODECS.map((c) => c.name).join(', ')}`);
}

/** A setting that names the codec to write with. */
export function codecSetting(key: string): Setting<Codec> {
  const parse = (text: string): Codec => {
    const chosen = codecNamed(text);
    if (chosen === bzip2) throw new Error('bzip2 is for input only; write deflate, gzip, snappy or lz4');
    return chosen;
  };
  return { key, fallback: deflate.className, parse };
}

/** The content of a file, given its bytes: decompressed if its suffix names a codec. */
export function decompressed(path: string, chunks: Chunks): Chunks {
  const found = codecForPath(path);
  return found ? decompressFile(found, path, chunks) : chunks;
}

async function* decompressFile(codec: Codec, path: string, chunks: Chunks): Chunks {
  const { decompressStream } = await codec.load();
  try {
    yield* decompressStream(chunks);
  } catch (cause) {
    if (cause instanceof HadoopError) throw cause;
    throw ioError(`Cannot read ${path} as ${codec.name}: ${messageOf(cause)}`, { cause });
  }
}
