import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { storagePath } from '../../../common/config/storage-location.ts';
import { ioError } from '../../../common/errors.ts';
import type { Clock } from '../../../common/platform/clock.ts';
import { replaceFile, type Disk, type DiskLock } from '../../../common/platform/disk.ts';
import type { Platform } from '../../../common/platform/platform.ts';
import {
  digestName,
  FSTIME_FILE,
  imageName,
  imagesAmong,
  segmentsAmong,
  VERSION_FILE,
} from './file-names.ts';

const LAYOUT_VERSION = 1;
const IMAGES_KEPT = 2;
const DIGEST_SLICE_BYTES = 2 ** 22;

/** Which file system a directory belongs to. */
export interface Identity {
  readonly clusterId: string;
  readonly poolId: string;
}

export interface StoredFile {
  readonly path: string;
  readonly bytes: Buffer;
}

export async function digestOf(bytes: Buffer, clock: Clock): Promise<string> {
  const hash = createHash('md5');
  for (let at = 0; at < bytes.length; at += DIGEST_SLICE_BYTES) {
    if (at > 0) await clock.breathe();
    hash.update(bytes.subarray(at, at + DIGEST_SLICE_BYTES));
  }
  return hash.digest('hex');
}

/** A set of directories that each hold a whole copy of the images and edits. */
export class NameStorage {
  readonly disk: Disk;
  readonly directories: readonly string[];
  /** The `current` folder of each directory. */
  readonly folders: readonly string[];
  private readonly locks: DiskLock[] = [];

  /** Takes plain paths and `file:` URIs. */
  constructor(
    readonly platform: Platform,
    locations: readonly string[],
  ) {
    this.disk = platform.disk;
    this.directories = locations.map(storagePath);
    this.folders = this.directories.map((directory) => join(directory, 'current'));
  }

  /** Makes the directories, and takes their locks until `unlock`. */
  async lock(): Promise<this> {
    if (this.directories.length === 0) throw ioError('No storage directory is configured');
    try {
      for (const [i, directory] of this.directories.entries()) {
        await this.disk.makeDirectories(this.folders[i]);
        this.locks.push(await this.disk.lock(directory));
      }
    } catch (error) {
      this.unlock();
      throw error;
    }
    return this;
  }

  unlock(): void {
    for (const lock of this.locks.splice(0)) lock.release();
  }

  /** The file names that any of the directories holds. */
  async names(): Promise<Set<string>> {
    const names = new Set<string>();
    for (const folder of this.folders) {
      if (await this.disk.stat(folder)) for (const name of await this.disk.list(folder)) names.add(name);
    }
    return names;
  }

  async *copiesOf(name: string): AsyncGenerator<StoredFile> {
    for (const path of this.folders.map((folder) => join(folder, name))) {
      if (await this.disk.stat(path)) yield { path, bytes: await this.disk.readFile(path) };
    }
  }

  /** For a file that holds one number. Zero if there is no such file. */
  async highestNumberIn(name: string): Promise<number> {
    let highest = 0;
    for await (const { bytes } of this.copiesOf(name))
      highest = Math.max(highest, Number(bytes.toString()) || 0);
    return highest;
  }

  /** Atomically and durably, in every directory. */
  async write(name: string, contents: Buffer | string): Promise<void> {
    const bytes = typeof contents === 'string' ? Buffer.from(contents) : contents;
    await Promise.all(this.folders.map((folder) => replaceFile(this.disk, join(folder, name), bytes)));
  }

  async remove(name: string): Promise<void> {
    await Promise.all(this.folders.map((folder) => this.disk.remove(join(folder, name))));
  }

  /** Undefined if no directory is formatted. */
  async identity(): Promise<Identity | undefined> {
    let first: (Identity & { path: string }) | undefined;
    for await (const file of this.copiesOf(VERSION_FILE)) {
      const identity = parseVersion(file);
      first ??= { ...identity, path: file.path };
      if (identity.poolId !== first.poolId) {
        throw ioError(
          `${first.path} belongs to block pool ${first.poolId}, but ${file.path} to ${identity.poolId}. ` +
            'Empty the directory that is out of date, and it will be filled from the other.',
        );
      }
    }
    return first && { clusterId: first.clusterId, poolId: first.poolId };
  }

  /** Comes last when a directory is filled: a directory without it is never trusted alone. */
  writeIdentity({ clusterId, poolId }: Identity): Promise<void> {
    const fields = [`layoutVersion=${LAYOUT_VERSION}`, `clusterID=${clusterId}`, `blockpoolID=${poolId}`];
    return this.write(VERSION_FILE, [...fields, 'storageType=NAME_NODE', ''].join('\n'));
  }

  /** The digest goes first, so that an image never stands without one. */
  async saveImage(txid: number, bytes: Buffer): Promise<void> {
    const { clock } = this.platform;
    await this.write(digestName(txid), `${await digestOf(bytes, clock)} *${imageName(txid)}\n`);
    await this.write(imageName(txid), bytes);
    await this.write(FSTIME_FILE, `${clock.wallTime()}\n`);
  }

  /** A copy that matches its digest. Each that does not is passed to `onDamage`. */
  async readImage(txid: number, onDamage: (path: string) => void): Promise<StoredFile | undefined> {
    const digests = new Set<string>();
    for await (const { bytes } of this.copiesOf(digestName(txid)))
      digests.add(bytes.toString().split(' ')[0]);
    for await (const copy of this.copiesOf(imageName(txid))) {
      if (digests.has(await digestOf(copy.bytes, this.platform.clock))) return copy;
      onDamage(copy.path);
    }
    return undefined;
  }

  /** Keeps the two newest images and the edits behind the older, so that a damaged image can be rebuilt. */
  async purge(): Promise<void> {
    const names = await this.names();
    const images = imagesAmong(names);
    if (images.length < IMAGES_KEPT) return;
    for (const txid of images.slice(IMAGES_KEPT)) {
      await this.remove(imageName(txid));
      await this.remove(digestName(txid));
    }
    for (const { name, lastTxid = Infinity } of segmentsAmong(names)) {
      if (lastTxid <= images[IMAGES_KEPT - 1]) await this.remove(name);
    }
  }
}

function parseVersion({ path, bytes }: StoredFile): Identity {
  const text = bytes.toString();
  const field = (key: string): string => {
    const value = new RegExp(`^${key}=(.+)$`, 'm').exec(text)?.[1];
    if (value === undefined) throw ioError(`${path} is damaged: it has no ${key}`);
    return value;
  };
  const layout = field('layoutVersion');
  if (layout !== String(LAYOUT_VERSION)) {
    throw ioError(
      `${path} has layout version ${layout}, and this release reads ${LAYOUT_VERSION}. ` +
        'It was written by Apache Hadoop or by a later Tusker.',
    );
  }
  return { clusterId: field('clusterID'), poolId: field('blockpoolID') };
}
