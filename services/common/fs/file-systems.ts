import type { Configuration } from '../config/configuration.ts';
import { defaultFileSystem } from '../config/core-settings.ts';
import { illegalArgument, unsupported } from '../errors.ts';
import type { Platform } from '../platform/platform.ts';
import type { FileSystem } from './file-system.ts';
import { absolutePath, parsePath } from './path.ts';

export interface FileSystemContext {
  readonly conf: Configuration;
  readonly platform: Platform;
  readonly user: string;
  /** Works for an accepted job, and so waits for a master that is not up yet. A person is told at once. */
  readonly isForJob?: boolean;
}

/** Opens one file system of a scheme. `others` serves a file system that is made of others. */
export type FileSystemOpener = (
  authority: string | undefined,
  context: FileSystemContext,
  others: FileSystems,
) => FileSystem | Promise<FileSystem>;

export interface ResolvedPath {
  readonly fs: FileSystem;
  /** Absolute within `fs`. The full URI is `fs.uri + path`. */
  readonly path: string;
}

/** Turns locations as users type them into a file system and a path, opening each file system once. */
export class FileSystems {
  private readonly opened = new Map<string, Promise<FileSystem>>();

  constructor(
    private readonly openers: ReadonlyMap<string, FileSystemOpener>,
    readonly context: FileSystemContext,
  ) {}

  async resolve(location: string): Promise<ResolvedPath> {
    if (location === '') throw illegalArgument('Can not create a Path from an empty string');
    const parsed = parsePath(location);
    const fallback = parsePath(this.context.conf.get(defaultFileSystem));
    const scheme = parsed.scheme ?? fallback.scheme ?? 'file';
    const authority = parsed.authority ?? (scheme === fallback.scheme ? fallback.authority : undefined);
    const fs = await this.open(scheme, authority);
    return { fs, path: absolutePath(fs.workingDirectory, parsed.path) };
  }

  /** The location as a full URI, which means the same on every node. */
  async qualify(location: string): Promise<string> {
    const { fs, path } = await this.resolve(location);
    return fs.uri + path;
  }

  /** A separate set, to be closed separately, for another user or configuration. */
  with(changes: Partial<FileSystemContext>): FileSystems {
    return new FileSystems(this.openers, { ...this.context, ...changes });
  }

  async close(): Promise<void> {
    const results = await Promise.allSettled(this.opened.values());
    this.opened.clear();
    for (const result of results) if (result.status === 'fulfilled') await result.value.close();
  }

  private open(scheme: string, authority: string | undefined): Promise<FileSystem> {
    const key = `${scheme}://${authority ?? ''}`;
    let fs = this.opened.get(key);
    if (!fs) {
      const opener = this.openers.get(scheme);
      if (!opener) throw unsupported(`No FileSystem for scheme "${scheme}"`);
      fs = Promise.resolve(opener(authority, this.context, this));
      this.opened.set(key, fs);
    }
    return fs;
  }
}
