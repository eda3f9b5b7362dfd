import type { TaskKind } from '../api/context.ts';
import type { CounterValues } from '../api/counters.ts';
import type { EndState } from '../coordinator/model.ts';
import type { JobInside } from './job-inside.ts';

export type JobState = 'PREP' | 'RUNNING' | EndState;

/** Small enough to poll and to list. Times are milliseconds since 1970. */
export interface JobSummary {
  readonly id: string;
  readonly name: string;
  readonly user: string;
  readonly queue: string;
  readonly state: JobState;
  readonly submittedAt: number;
  readonly finishedAt?: number;
  readonly tasks: Readonly<Record<TaskKind, number>>;
  /** From 0 to 1. */
  readonly progress: Readonly<Record<TaskKind, number>>;
  /** Why the job failed, or why it is waiting. */
  readonly diagnostics: string;
}

export interface FailedAttempt {
  readonly id: string;
  readonly diagnostics: string;
}

/** What a client that follows a job is told. */
export interface JobUpdate extends JobSummary {
  /** The first `MAX_REPORTED_FAILURES`. */
  readonly failures: readonly FailedAttempt[];
  /** Only once the job has ended. */
  readonly counters?: CounterValues;
}

export interface AttemptRecord extends FailedAttempt {
  readonly kind: TaskKind;
  readonly state: 'RUNNING' | EndState;
  readonly host: string;
  /** The process that ran it, and that owns its logs. */
  readonly container: string;
  readonly isLocal: boolean;
  readonly isSpeculative: boolean;
  readonly startedAt: number;
  readonly finishedAt?: number;
  readonly progress: number;
  readonly status: string;
}

/** All that is known of a job. This is what history stores. */
export interface JobRecord extends JobUpdate {
  readonly counters: CounterValues;
  readonly attempts: readonly AttemptRecord[];
  readonly inside?: JobInside;
  /** Only YARN could be asked, which knows nothing of tasks and counters. */
  readonly isOutline?: boolean;
}

export const MAX_REPORTED_FAILURES = 20;

export function hasEnded({ state }: Pick<JobSummary, 'state'>): boolean {
  return state !== 'PREP' && state !== 'RUNNING';
}

export function summaryOf(update: JobUpdate): JobSummary {
  const { failures, counters, attempts, inside, isOutline, ...summary } = update as JobRecord;
  return summary;
}

export function updateOf({ attempts, inside, ...update }: JobRecord): JobUpdate {
  return update;
}
