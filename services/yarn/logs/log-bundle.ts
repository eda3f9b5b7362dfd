/**
 * The logs of one container as one stream: the length of a JSON header (32 bits, big-endian), the header, then
 * the bytes of each file that it lists. Nodes serve bundles, and store them when the container ends.
 */
import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import type { Configuration } from '../../common/config/configuration.ts';
import { ioError } from '../../common/errors.ts';
import { childPath } from '../../common/fs/path.ts';
import { ByteReader } from '../../common/io/byte-reader.ts';
import type { ApplicationRef } from '../containers/container-spec.ts';
import type { LogFile } from '../containers/log-files.ts';
import { remoteLogDirectory } from '../settings.ts';

const FORMAT_VERSION = 1;
const MAX_HEADER_BYTES = 16 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;

interface BundleHeader {
  readonly version: number;
  readonly node: string;
  readonly files: readonly { readonly name: string; readonly size: number }[];
}

export interface BundledLog {
  readonly node: string;
  readonly name: string;
  readonly size: number;
  /** Whatever is not read of it is skipped. */
  readonly contents: AsyncIterable<Buffer>;
}

/** Holds one bundle for each container, under the container's id. */
export function storedLogsOf(conf: Configuration, { user, id }: ApplicationRef): string {
  return childPath(conf.get(remoteLogDirectory), `${user}/${id}`);
}

/** A file that is still growing is cut at the size with which it was listed. */
export async function* writeBundle(node: string, files: readonly LogFile[]): AsyncGenerator<Buffer> {
  const header: BundleHeader = {
    version: FORMAT_VERSION,
    node,
    files: files.map(({ name, size }) => ({ name, size })),
  };
  const json = Buffer.from(JSON.stringify(header));
  const length = Buffer.alloc(4);
  length.writeUInt32BE(json.length);
  yield Buffer.concat([length, json]);
  for (const { path, size } of files)
    if (size > 0) yield* createReadStream(path, { end: size - 1 }) as AsyncIterable<Buffer>;
}

export async function* readBundle(source: Readable): AsyncGenerator<BundledLog> {
  const reader = new ByteReader(source);
  try {
    const length = (await reader.read(4)).readUInt32BE();
    const header =
      length > MAX_HEADER_BYTES
        ? undefined
        : (JSON.parse((await reader.read(length)).toString()) as BundleHeader);
    if (header?.version !== FORMAT_VERSION)
      throw ioError('These logs are not in a format that this Tusker reads');
    for (const { name, size } of header.files) {
      let left = size;
      const next = async (): Promise<Buffer> => {
        const chunk = await reader.read(Math.min(left, CHUNK_BYTES));
        left -= chunk.length;
        return chunk;
      };
      const contents = async function* (): AsyncGenerator<Buffer> {
        while (left > 0) yield await next();
      };
      yield { node: header.node, name, size, contents: contents() };
      while (left > 0) await next();
    }
  } finally {
    source.destroy();
  }
}
