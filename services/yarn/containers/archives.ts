import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Unpack, type ReadEntry } from 'tar';
import { ioError } from '../../common/errors.ts';
import { zipEntries } from '../zip.ts';
import { pathInside } from './confined-path.ts';

export interface UnpackLimits {
  readonly bytes: number;
  readonly entries: number;
}

/** Called with the size of each entry; gives an error once the archive is past a limit. */
function budget(limits: UnpackLimits): (size: number) => Error | undefined {
  let [bytes, entries] = [0, 0];
  return (size) => {
    if ((bytes += size) > limits.bytes) return ioError(`it unpacks to more than ${limits.bytes} bytes`);
    return ++entries > limits.entries ? ioError(`it has more than ${limits.entries} entries`) : undefined;
  };
}

export async function unzip(
  archive: string,
  into: string,
  limits: UnpackLimits,
  only?: RegExp,
): Promise<void> {
  const spend = budget(limits);
  for await (const entry of zipEntries(archive)) {
    if (entry.name.endsWith('/') || only?.test(entry.name) === false) continue;
    const excess = spend(entry.size);
    if (excess) throw excess;
    const path = pathInside(into, entry.name);
    await mkdir(dirname(path), { recursive: true });
    await pipeline(await entry.open(), createWriteStream(path, { mode: 0o755 }));
  }
}

/** Plain or gzipped. Being strict, the library fails on an entry that would land outside `into`. */
export function untar(archive: string, into: string, limits: UnpackLimits): Promise<void> {
  const spend = budget(limits);
  return new Promise((resolve, reject) => {
    const source = createReadStream(archive).on('error', reject);
    const fail = (error: Error): void => {
      source.destroy();
      reject(error);
    };
    const filter = (_path: string, entry: Pick<ReadEntry, 'size'>): boolean => {
      const excess = spend(entry.size);
      if (excess) fail(excess);
      return !excess;
    };
    const unpack = new Unpack({ cwd: into, strict: true, preserveOwner: false, filter });
    unpack.on('error', fail);
    unpack.on('close', resolve);
    source.pipe(unpack);
  });
}
