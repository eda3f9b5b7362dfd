import { createCipheriv, createHash } from 'node:crypto';
import { closeSync, openSync, readdirSync, readSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { DistributedFileSystem } from '../client/distributed-file-system.ts';
import { locateBlocks } from '../client/locate-blocks.ts';

export const KIB = 1024;
export const MIB = 1024 * KIB;

/** Random-looking bytes that are the same for the same seed. A shorter run is a prefix of a longer. */
export function sampleBytes(length: number, seed = 0): Buffer {
  return createCipheriv('aes-128-ctr', Buffer.alloc(16, seed), Buffer.alloc(16)).update(Buffer.alloc(length));
}

/** Compared in place of large buffers, whose differences take the test runner minutes to print. */
export function fingerprint(bytes: Buffer): string {
  return `${bytes.length} bytes, MD5 ${createHash('md5').update(bytes).digest('hex')}`;
}

export async function blocksOf(fs: DistributedFileSystem, path: string) {
  return (await locateBlocks(fs.namenode, path)).blocks.map(({ block, locations, corrupt }) => ({
    ...block,
    corrupt,
    hosts: locations.map(({ id }) => id.nodeName!),
  }));
}

/** A block's files under a data directory, or else in its quarantine. They are absent if it has neither. */
export function replicaFiles(dataDirectory: string, blockId: number): { data?: string; meta?: string } {
  const names = readdirSync(dataDirectory, { recursive: true, encoding: 'utf8' }).sort();
  const paths = names.map((name) => join(dataDirectory, name));
  return {
    data: paths.find((path) => path.endsWith(`/blk_${blockId}`)),
    meta: paths.find((path) => path.includes(`/blk_${blockId}_`)),
  };
}

export function flipByte(path: string, position: number): void {
  const file = openSync(path, 'r+');
  const byte = Buffer.alloc(1);
  readSync(file, byte, 0, 1, position);
  writeSync(file, Buffer.of(~byte[0]), 0, 1, position);
  closeSync(file);
}
