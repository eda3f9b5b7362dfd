import { Configuration } from '../../common/config/configuration.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import type { InputSplit } from '../api/input-format.ts';

/** A file that is placed in each task's working directory. */
export interface JobFile {
  readonly linkName: string;
  readonly uri: string;
  readonly type: 'FILE' | 'ARCHIVE';
  readonly timestamp: number;
  readonly size: number;
}

/** Where a task process finds the job: an export of a built-in module, or else of the shipped bundle. */
export interface JobCode {
  readonly builtIn?: string;
  readonly exportName: string;
}

/** A job as it is submitted and stored. Plain data: a master runs it without loading the user's code. */
export interface JobDescription {
  readonly id: string;
  readonly name: string;
  readonly user: string;
  readonly queue: string;
  readonly submittedAt: number;
  readonly code: JobCode;
  readonly conf: ReturnType<Configuration['entries']>;
  readonly splits: readonly InputSplit[];
  readonly reduces: number;
  readonly files: readonly JobFile[];
  /** In hex. Signs requests for map output. */
  readonly shuffleKey: string;
  /** Holds what the client uploaded, and is removed when the job ends. */
  readonly stagingDirectory?: string;
}

/** The name under which a task finds the user's bundle. */
export const BUNDLE_NAME = '.tusker-job.mjs';

/** File systems that act as the job's user, under its configuration. Close them when done. */
export function fileSystemsFor(job: Pick<JobDescription, 'conf' | 'user'>, base: FileSystems): FileSystems {
  return base.with({ conf: configurationOf(job), user: job.user, isForJob: true });
}

export function configurationOf({ conf }: Pick<JobDescription, 'conf'>): Configuration {
  return new Configuration(Object.fromEntries(conf));
}
