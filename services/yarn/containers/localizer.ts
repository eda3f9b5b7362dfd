import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm, symlink } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileNotFound, illegalArgument, ioError, messageOf } from '../../common/errors.ts';
import type { FileStatus, FileSystem } from '../../common/fs/file-system.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { baseName } from '../../common/fs/path.ts';
import { maxUnpackedBytes, maxUnpackedEntries } from '../settings.ts';
import { joinNames, pathInside } from './confined-path.ts';
import type { LocalResource } from './container-spec.ts';

/** Downloads each of one application's resources once, however many of its containers want it. */
export class Localizer {
  private readonly downloads = new Map<string, Promise<string>>();
  private readonly closing = new AbortController();
  private started = 0;

  /** `fileSystems` act as the application's user, and are closed with this. */
  constructor(
    private readonly cacheDirectory: string,
    private readonly fileSystems: FileSystems,
  ) {}

  async link(
    resources: ReadonlyMap<string, LocalResource>,
    directory: string,
    signal: AbortSignal,
  ): Promise<void> {
    const links = new Map([...resources].map(([name, resource]) => [pathInside(directory, name), resource]));
    for (const link of links.keys()) {
      // A link made through another link would land in the cache, or wherever an archive points.
      for (let parent = dirname(link); parent.startsWith(directory + sep); parent = dirname(parent)) {
        if (links.has(parent))
          throw illegalArgument(`The resource ${link} would lie inside another resource`);
      }
    }
    const targets = await Promise.all([...links.values()].map((resource) => this.cached(resource)));
    for (const [index, link] of [...links.keys()].entries()) {
      signal.throwIfAborted();
      await mkdir(dirname(link), { recursive: true });
      await symlink(targets[index], link);
    }
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled(this.downloads.values());
    await this.fileSystems.close();
  }

  private cached(resource: LocalResource): Promise<string> {
    const key = JSON.stringify([resource.uri, resource.type, resource.timestamp, resource.pattern]);
    let download = this.downloads.get(key);
    if (!download) {
      const directory = join(this.cacheDirectory, String(++this.started));
      download = this.download(resource, directory).catch(async (cause: unknown) => {
        await rm(directory, { recursive: true, force: true });
        this.downloads.delete(key);
        throw ioError(`Cannot localize ${resource.uri}: ${messageOf(cause)}`, { cause });
      });
      this.downloads.set(key, download);
    }
    return download;
  }

  private async download(resource: LocalResource, directory: string): Promise<string> {
    this.closing.signal.throwIfAborted();
    const { fs, path } = await this.fileSystems.resolve(resource.uri);
    const status = await fs.status(path);
    if (!status) throw fileNotFound('File does not exist');
    if (resource.timestamp !== undefined && resource.timestamp !== status.modificationTime) {
      throw ioError(
        `it changed on its file system (expected time ${resource.timestamp}, found ${status.modificationTime})`,
      );
    }
    const name = baseName(path);
    const target = joinNames(directory, name);
    await mkdir(directory, { recursive: true });
    await this.copy(fs, status, target);
    if (resource.type !== 'FILE' && !status.isDirectory && /\.(jar|zip|tar|tgz|tar\.gz)$/i.test(name)) {
      await this.unpack(resource, target);
    }
    return target;
  }

  private async copy(fs: FileSystem, status: FileStatus, target: string): Promise<void> {
    if (status.isDirectory) {
      await mkdir(target);
      for (const child of await fs.list(status.path))
        await this.copy(fs, child, joinNames(target, baseName(child.path)));
    } else {
      const { signal } = this.closing;
      await pipeline(await fs.open(status.path), createWriteStream(target, { mode: 0o555 }), { signal });
    }
  }

  /** Turns the archive at `path` into a directory of the same name. */
  private async unpack({ type, pattern = '.*' }: LocalResource, path: string): Promise<void> {
    const { untar, unzip } = await import('./archives.ts');
    const { conf } = this.fileSystems.context;
    const limits = { bytes: conf.get(maxUnpackedBytes), entries: conf.get(maxUnpackedEntries) };
    const keepsJar = type === 'PATTERN' && /\.jar$/i.test(path);
    const packed = `${path}.packed`;
    await rename(path, packed);
    await mkdir(path);
    if (!/\.(jar|zip)$/i.test(path)) await untar(packed, path, limits);
    else await unzip(packed, path, limits, keepsJar ? new RegExp(`^(?:${pattern})$`) : undefined);
    await (keepsJar ? rename(packed, join(path, baseName(path))) : rm(packed));
  }
}
