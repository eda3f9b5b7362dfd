import type { Address } from '../../common/address.ts';
import { errorKind } from '../../common/errors.ts';
import { jsonMethod } from '../../common/rpc/json-method.ts';
import { defineProtocol } from '../../common/rpc/protocol.ts';
import type { ContainerExit } from '../../yarn/containers/container-spec.ts';
import type { JobRecord, JobSummary, JobUpdate } from '../history/job-record.ts';
import type { MapCompletion, TaskSpec, TaskStatus } from '../task/umbilical.ts';
import type { JobDescription } from './job-description.ts';

/** How long a master holds a call that has nothing to say. */
export const LONG_POLL_MS = 1000;

export const unknownJob = errorKind('tusker.mapreduce.UnknownJobException');
export const unknownProcess = errorKind('tusker.mapreduce.UnknownProcessException');
export const unknownTracker = errorKind('tusker.mapreduce.UnknownTrackerException');

/** A secret that names one process, and that stops working when the master has done with it. */
interface Ticket {
  readonly ticket: string;
}

export interface Welcome extends Pick<JobDescription, 'user' | 'code' | 'conf' | 'shuffleKey'> {
  readonly host: string;
  readonly task: TaskSpec;
}

export interface TaskFailure {
  readonly reason: string;
  readonly isHopeless: boolean;
}

/** From a task process to its job's master. No call is ever resent: a process that loses its line exits. */
export const UmbilicalProtocol = defineProtocol('tusker.mapreduce.Umbilical', 1, {
  join: jsonMethod<Ticket, Welcome>(),
  report: jsonMethod<Ticket & { status: TaskStatus }>(),
  mapCompletions: jsonMethod<Ticket & { from: number }, MapCompletion[]>(),
  reportFetchFailure: jsonMethod<Ticket & { mapAttemptId: string; reason: string }>(),
  canCommit: jsonMethod<Ticket, { isAllowed: boolean }>(),
  succeed: jsonMethod<Ticket & { status: TaskStatus }, { next?: TaskSpec }>(),
  fail: jsonMethod<Ticket & TaskFailure>(),
});

/** A failed attempt counts against its task's limit, and a killed one does not. */
export type AttemptEnding = 'KILLED' | 'FAILED';

/** From a client to the JobTracker or an ApplicationMaster. */
export const JobProtocol = defineProtocol('tusker.mapreduce.Job', 1, {
  /** Answers when the job ends, or else after a moment. */
  watchJob: jsonMethod<{ id: string }, JobUpdate>(),
  getJob: jsonMethod<{ id: string }, JobRecord>(),
  /** Answers when the job has ended. */
  killJob: jsonMethod<{ id: string }, JobUpdate>(),
  endAttempt: jsonMethod<{ id: string; attemptId: string; state: AttemptEnding }, { wasRunning: boolean }>(),
});

export const TASK_LOG_PATH = '/tasklog';

export interface TrackerInfo {
  readonly host: string;
  readonly slots: number;
  /** Serves map output and logs. */
  readonly web: Address;
}

export const SubmissionProtocol = defineProtocol('tusker.mapreduce.Submission', 1, {
  newJobId: jsonMethod<object, { id: string }>(),
  /** A repeat of an accepted job does nothing. */
  submitJob: jsonMethod<JobDescription>(),
  listJobs: jsonMethod<{ includeEnded: boolean }, JobSummary[]>(),
  listTrackers: jsonMethod<object, TrackerInfo[]>(),
});

export interface LaunchOrder extends Ticket {
  readonly type: 'launch';
  readonly containerId: string;
  readonly job: Pick<JobDescription, 'id' | 'user' | 'files' | 'shuffleKey'>;
  readonly memoryMb: number;
}

export type Order =
  | LaunchOrder
  | { readonly type: 'stop'; readonly containerId: string }
  | { readonly type: 'finishJob'; readonly jobId: string };

export interface ContainerEnd extends ContainerExit {
  readonly containerId: string;
}

export interface Heartbeat {
  readonly trackerId: string;
  /** Orders are sent again until they are counted here. */
  readonly ordersDone: number;
  readonly ended: readonly ContainerEnd[];
}

/** From a TaskTracker to the JobTracker. A heartbeat is a long poll for orders, and is safe to repeat. */
export const TrackerProtocol = defineProtocol('tusker.mapreduce.Tracker', 1, {
  register: jsonMethod<TrackerInfo, { trackerId: string }>(),
  heartbeat: jsonMethod<Heartbeat, Order[]>(),
});
