import type { Configuration, ConfigurationValues } from '../../common/config/configuration.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import type { Job } from '../api/job.ts';

export interface RunOptions {
  /** Files, directories or globs. */
  readonly input?: string | readonly string[];
  /** A directory that does not exist yet. */
  readonly output?: string;
  readonly name?: string;
  readonly reducers?: number;
  /** Settings for this job alone. Parameters reach the tasks this way. */
  readonly conf?: ConfigurationValues;
  /** Placed in each task's working directory, as `-files` does; `path#name` chooses the name. */
  readonly files?: readonly string[];
  /** Unpacked in each task's working directory, as `-archives` does. */
  readonly archives?: readonly string[];
}

export interface JobResult {
  readonly id: string;
  /** Zero for a counter that was never touched. */
  counter(group: string, name: string): number;
}

export interface ControlledJob<Name extends string> extends RunOptions {
  readonly job: Job;
  /** The jobs that must succeed before this one starts. */
  readonly after?: readonly Name[];
}

/** What a job file's `main` is handed. */
export interface Driver {
  /** The command line, without the generic options. */
  readonly args: readonly string[];
  readonly conf: Configuration;
  readonly fileSystems: FileSystems;
  /** Writes a line to standard output. */
  readonly print: (line: string) => void;
  /** Runs one of the file's exported jobs to its end, and rejects unless it succeeds. */
  readonly run: (job: Job, options?: RunOptions) => Promise<JobResult>;
  /** Hadoop's JobControl: runs each job as soon as those that it comes after have succeeded. */
  readonly runAll: <Name extends string>(
    jobs: Record<Name, ControlledJob<NoInfer<Name>>>,
  ) => Promise<Record<Name, JobResult>>;
}

/** A job file's optional `main`. A number that it returns is the exit code. */
export type Main = (driver: Driver) => Promise<number | void>;
