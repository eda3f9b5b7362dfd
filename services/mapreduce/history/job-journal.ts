import { fileAlreadyExists, fileNotFound, ioError } from '../../common/errors.ts';
import type { FileSystem } from '../../common/fs/file-system.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { baseName, childPath } from '../../common/fs/path.ts';
import { readWhole, writeWhole } from '../../common/fs/whole-file.ts';
import { randomUuid } from '../../common/platform/random.ts';
import type { JobDescription, JobFile } from '../hosts/job-description.ts';
import { stagingArea } from '../hosts/staging.ts';
import type { JobRecord } from './job-record.ts';

const FORMAT_VERSION = 1;

/** What an ApplicationMaster is started with. */
export interface StagedJob {
  readonly job: JobDescription;
  readonly runtime: JobFile;
}

function encode(value: object): string {
  return JSON.stringify({ version: FORMAT_VERSION, value });
}

export function decodeStored<T>(contents: Buffer, source: string): T {
  const { version, value } = JSON.parse(contents.toString()) as { version: number; value: T };
  if (version === FORMAT_VERSION) return value;
  throw ioError(`${source} has format ${version}, from a later release. This one reads ${FORMAT_VERSION}`);
}

/**
 * A YARN job's state in its user's `.staging` directory, which any Hadoop cluster can hold:
 *
 *     JOB/job.json       what was submitted
 *     JOB/run-N/         exists only while master N may decide the outcome
 *     JOB/outcome.json   the decision, which every later master carries out
 *     history/JOB.json   how it ended
 */
export class JobJournal {
  readonly directory: string;
  private readonly historyDirectory: string;

  static async open(fileSystems: FileSystems, user: string, id: string): Promise<JobJournal> {
    const { fs, path } = await fileSystems.resolve(await stagingArea(fileSystems, user));
    return new JobJournal(fileSystems, fs, path, id);
  }

  private constructor(
    private readonly fileSystems: FileSystems,
    private readonly fs: FileSystem,
    area: string,
    private readonly id: string,
  ) {
    this.directory = childPath(area, id);
    this.historyDirectory = childPath(area, 'history');
  }

  /** Gives the file's URI. */
  async stage(staged: StagedJob): Promise<string> {
    const path = childPath(this.directory, 'job.json');
    await writeWhole(this.fs, path, encode(staged), { permission: 0o600 });
    return this.fs.uri + path;
  }

  staged(): Promise<StagedJob | undefined> {
    return this.read(childPath(this.directory, 'job.json'));
  }

  /** Fences every earlier master, and gives the outcome if one of them had decided it. */
  async takeOver(run: number): Promise<JobRecord | undefined> {
    await this.fs.mkdirs(this.runDirectory(run), undefined, { createParent: false });
    for (const { path } of await this.fs.list(this.directory)) {
      const other = Number(/^run-(\d+)$/.exec(baseName(path))?.[1]);
      if (other > run) throw ioError(`A later master has taken over ${this.id}`);
      if (other < run) await this.fs.delete(path, { recursive: true });
    }
    return this.read(childPath(this.directory, 'outcome.json'));
  }

  /** Rejects if this master has been fenced. */
  async decide(run: number, record: JobRecord): Promise<void> {
    await this.publish(record, this.runDirectory(run), childPath(this.directory, 'outcome.json'));
  }

  history(): Promise<JobRecord | undefined> {
    return this.read(this.historyFile);
  }

  /** The first record to be archived stands. */
  async archive(record: JobRecord): Promise<void> {
    await this.fs.mkdirs(this.historyDirectory);
    await this.publish(record, this.directory, this.historyFile).catch((error: unknown) => {
      if (!fileAlreadyExists.is(error)) throw error;
    });
  }

  async removeStaging(): Promise<void> {
    await this.fs.delete(this.directory, { recursive: true });
  }

  async dropHistoryBefore(time: number): Promise<void> {
    for (const { path, modificationTime } of await this.fs.list(this.historyDirectory)) {
      if (modificationTime < time) await this.fs.delete(path);
    }
  }

  private get historyFile(): string {
    return childPath(this.historyDirectory, `${this.id}.json`);
  }

  private runDirectory(run: number): string {
    return childPath(this.directory, `run-${run}`);
  }

  /** Whole or not at all, and only while `draftDirectory` exists. */
  private async publish(record: JobRecord, draftDirectory: string, path: string): Promise<void> {
    const draft = childPath(draftDirectory, randomUuid(this.fileSystems.context.platform.random));
    await writeWhole(this.fs, draft, encode(record), { createParent: false });
    await this.fs.rename(draft, path);
  }

  private async read<T>(path: string): Promise<T | undefined> {
    try {
      return decodeStored<T>(await readWhole(this.fs, path), path);
    } catch (error) {
      if (fileNotFound.is(error)) return undefined;
      throw error;
    }
  }
}
