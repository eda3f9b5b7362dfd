import type { AttemptRecord, JobRecord, JobSummary, JobUpdate } from '../history/job-record.ts';
import type { JobDescription } from '../hosts/job-description.ts';
import type { AttemptEnding } from '../hosts/protocols.ts';

/** Where jobs run, as a client sees it. */
export interface Framework {
  /** Its tasks can read the client's disk, so nothing needs uploading. */
  readonly readsClientFiles: boolean;
  newJobId(): Promise<string>;
  submit(job: JobDescription): Promise<void>;
  /** A line for the user about a job that has been submitted. */
  describe?(id: string): string;
  /** Resolves when the job ends, or else after a moment. */
  watch(id: string): Promise<JobUpdate>;
  /** Resolves when the job has ended. One that was about to succeed still does. */
  kill(id: string): Promise<JobUpdate>;
  close(): Promise<void>;
}

/** A framework whose jobs outlive their clients. A job that it does not know is `unknownJob`. */
export interface ClusterFramework extends Framework {
  list(includeEnded: boolean): Promise<JobSummary[]>;
  record(id: string): Promise<JobRecord>;
  /** False unless the attempt was running. Its task is tried again. */
  endAttempt(attemptId: string, state: AttemptEnding): Promise<boolean>;
  /** What was printed by the process that ran the attempt. */
  logs(job: JobRecord, attempt: AttemptRecord): AsyncIterable<string | Uint8Array>;
}
