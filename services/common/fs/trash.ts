import { fileAlreadyExists, fileNotFound, ioError, messageOf, parentNotDirectory } from '../errors.ts';
import type { Clock } from '../platform/clock.ts';
import type { FileSystem } from './file-system.ts';
import { baseName, childPath, isWithin, parentPath } from './path.ts';

const OWNER_ONLY = 0o700;

/**
 * One user's trash, laid out as Hadoop's is. A removed path keeps its full name under `.Trash/Current`.
 * From time to time `Current` becomes a checkpoint, named `yyMMddHHmmss`, which is deleted once it is old.
 */
export class Trash {
  private readonly root: string;
  private readonly current: string;

  constructor(
    private readonly fs: FileSystem,
    private readonly clock: Clock,
    private readonly home = fs.homeDirectory,
  ) {
    this.root = childPath(home, '.Trash');
    this.current = childPath(this.root, 'Current');
  }

  /** Gives the new path, or nothing for a path that is in the trash already. */
  async take(path: string): Promise<string | undefined> {
    if (isWithin(path, this.root)) return undefined;
    if (isWithin(this.home, path)) {
      throw ioError(`Cannot move "${this.fs.uri}${path}" to the trash, as it contains the trash`);
    }
    try {
      const directory = await this.makeDirectory(parentPath(this.current + path));
      const wanted = childPath(directory, baseName(path));
      return await this.renameToFreeName(path, (attempt) => this.variant(wanted, attempt));
    } catch (cause) {
      if (fileNotFound.is(cause)) throw cause;
      const { uri } = this.fs;
      const move = `${uri}${path} to trash ${uri}${this.current}${path}`;
      throw ioError(`Failed to move ${move}: ${messageOf(cause)}`, { cause });
    }
  }

  /** Deletes the checkpoints that are older than `intervalMs`, and makes a new one. */
  async expunge(intervalMs: number): Promise<void> {
    const now = this.clock.wallTime();
    await this.deleteCheckpointsBefore(now - intervalMs);
    if (!(await this.fs.status(this.current))) return;
    const name = childPath(this.root, checkpointName(now));
    await this.renameToFreeName(this.current, (attempt) => (attempt ? `${name}-${attempt}` : name));
  }

  async empty(): Promise<void> {
    await this.deleteCheckpointsBefore(Infinity);
    await this.fs.delete(this.current, { recursive: true });
  }

  private async deleteCheckpointsBefore(limit: number): Promise<void> {
    if (!(await this.fs.status(this.root))) return;
    for (const { path } of await this.fs.list(this.root)) {
      if (checkpointTime(baseName(path)) < limit) await this.fs.delete(path, { recursive: true });
    }
  }

  /** A file removed earlier may hold the name of one of the directories, which then gets a suffix. */
  private async makeDirectory(path: string): Promise<string> {
    try {
      await this.fs.mkdirs(path, OWNER_ONLY);
      return path;
    } catch (error) {
      const isBlocked = fileAlreadyExists.is(error) || parentNotDirectory.is(error);
      if (!isBlocked || !isWithin(parentPath(path), this.current)) throw error;
      const wanted = childPath(await this.makeDirectory(parentPath(path)), baseName(path));
      let free = wanted;
      for (let attempt = 1; (await this.fs.status(free))?.isDirectory === false; attempt++) {
        free = this.variant(wanted, attempt);
      }
      await this.fs.mkdirs(free, OWNER_ONLY);
      return free;
    }
  }

  private async renameToFreeName(path: string, nameFor: (attempt: number) => string): Promise<string> {
    for (let attempt = 0; ; attempt++) {
      const name = nameFor(attempt);
      try {
        await this.fs.rename(path, name, { toTrash: true });
        return name;
      } catch (error) {
        if (!(await this.fs.status(name))) throw error;
      }
    }
  }

  /** A name that is taken gets the time in milliseconds added. */
  private variant(name: string, attempt: number): string {
    return attempt === 0 ? name : `${name}${this.clock.wallTime() + attempt - 1}`;
  }
}

/** In local time, which is how Hadoop reads it. */
function checkpointName(time: number): string {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return local.toISOString().replace(/\D/g, '').slice(2, 14);
}

/** NaN for a name that is no checkpoint's. */
function checkpointTime(name: string): number {
  const [, year, month, day, hour, minute, second] =
    /^(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(-\d+)?$/.exec(name) ?? [];
  return new Date(2000 + +year, +month - 1, +day, +hour, +minute, +second).getTime();
}
