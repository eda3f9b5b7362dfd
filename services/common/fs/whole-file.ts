import { finished } from 'node:stream/promises';
import type { CreateOptions, FileSystem } from './file-system.ts';

/** For files small enough to hold in memory. */
export async function readWhole(fs: FileSystem, path: string): Promise<Buffer> {
  return Buffer.concat((await (await fs.open(path)).toArray()) as Buffer[]);
}

export async function writeWhole(
  fs: FileSystem,
  path: string,
  contents: Uint8Array | string,
  options?: CreateOptions,
): Promise<void> {
  const writer = await fs.create(path, options);
  await finished(writer.end(contents));
}
