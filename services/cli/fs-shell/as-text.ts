import { codecNamed, decompressed } from '../../common/codecs/index.ts';
import { unsupported } from '../../common/errors.ts';
import { isSequenceFile, printSequenceFile } from '../../mapreduce/formats/sequence-file/print.ts';
import type { Chunks } from './transfer.ts';

const GZIP_MAGIC = '\x1f\x8b';
const AVRO_MAGIC = 'Obj\x01';

/** Gzip and SequenceFiles are known by their first bytes, and other codecs by the file's suffix. */
export async function* asText(path: string, chunks: Chunks): Chunks {
  const iterator = chunks[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < AVRO_MAGIC.length) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): Chunks {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }

  try {
    const magic = head.toString('latin1', 0, AVRO_MAGIC.length);
    if (magic === AVRO_MAGIC) throw unsupported(`${path} is an Avro file, which Tusker cannot print.`);
    if (head.length === 0) return;
    if (isSequenceFile(head)) yield* printSequenceFile(path, whole());
    else if (magic.startsWith(GZIP_MAGIC)) yield* (await codecNamed('gzip').load()).decompressStream(whole());
    else yield* decompressed(path, whole());
  } finally {
    await iterator.return?.();
  }
}
