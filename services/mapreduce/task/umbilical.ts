import type { Address } from '../../common/address.ts';
import type { TaskKind } from '../api/context.ts';
import type { CounterValues } from '../api/counters.ts';
import type { InputSplit } from '../api/input-format.ts';
import type { TaskRecording } from './recording.ts';

/** One attempt at one task. Plain data, like everything else in this file. */
export interface TaskSpec {
  /** As in Hadoop: `attempt_1700000000000_0001_m_000003_0`. */
  readonly attemptId: string;
  readonly kind: TaskKind;
  readonly partition: number;
  /** How many maps the job has. */
  readonly maps: number;
  readonly split?: InputSplit;
}

export type TaskPhase = 'map' | 'shuffle' | 'sort' | 'reduce';

export interface TaskStatus {
  readonly phase: TaskPhase;
  /** Of the whole task, from 0 to 1. A reduce's three phases take a third each. */
  readonly progress: number;
  /** What the user's code last gave to `setStatus`. */
  readonly status: string;
  readonly counters: CounterValues;
  readonly recording?: TaskRecording;
}

/** Where a map's output is served. A later event for the same map replaces an earlier one. */
export interface MapCompletion {
  /** The map's `partition`. */
  readonly map: number;
  readonly attemptId: string;
  readonly shuffle: Address;
}

/** A task's line to its coordinator. */
export interface Umbilical {
  /**
   * Called about once a second, and only while the task advances, so silence means that it hangs. It may be
   * called from a long synchronous loop, so it should send at once, without waiting for a reply.
   */
  report(status: TaskStatus): void;
  /** A long poll for the events from index `from` on. An empty answer is followed by another call. */
  mapCompletions(from: number, signal: AbortSignal): Promise<MapCompletion[]>;
  /** The reduce keeps trying, with pauses, and reports each failure until a later event replaces this one. */
  reportFetchFailure(mapAttemptId: string, reason: string): Promise<void>;
  /** Asked only by a task that writes job output. After a refusal it discards that output, and fails. */
  canCommit(): Promise<boolean>;
}
