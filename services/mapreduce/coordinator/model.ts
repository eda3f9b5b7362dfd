import type { Address } from '../../common/address.ts';
import type { TaskKind } from '../api/context.ts';
import type { InputSplit } from '../api/input-format.ts';
import type { TaskStatus } from '../task/umbilical.ts';

export interface Node {
  /** A worker that restarts has lost its map output, and is a new node. */
  readonly id: string;
  /** The name by which splits and schedulers know it. */
  readonly host: string;
}

/** Room for one attempt at a time. */
export interface Slot {
  readonly id: string;
  readonly node: Node;
}

export interface Task {
  readonly id: string;
  readonly kind: TaskKind;
  readonly partition: number;
  readonly split?: InputSplit;
  readonly attempts: Attempt[];
  /** The one attempt that may commit. */
  committer?: Attempt;
  /** The attempt whose counters count. A map whose output is lost keeps it until another succeeds. */
  winner?: Attempt;
}

export type EndState = 'SUCCEEDED' | 'FAILED' | 'KILLED';

export interface Attempt {
  readonly id: string;
  readonly task: Task;
  readonly slot: Slot;
  readonly isSpeculative: boolean;
  readonly startedAt: number;
  /** Only FAILED counts against the task and the node. */
  state: 'RUNNING' | EndState;
  heardAt: number;
  finishedAt?: number;
  status?: TaskStatus;
  diagnostics: string;
  fetchFailures: number;
}

export interface Demand {
  /** How many more slots the job could use now. */
  readonly slots: number;
  /** How many of them would find their input on each host. */
  readonly hosts: ReadonlyMap<string, number>;
  /** Hosts on which a slot would be turned down. */
  readonly avoid: readonly string[];
}

export type AttemptEvent = { readonly attemptId: string } & (
  | { readonly type: 'progressed'; readonly status: TaskStatus }
  | { readonly type: 'askedToCommit' }
  | { readonly type: 'succeeded'; readonly status: TaskStatus; readonly shuffle: Address }
  /** A hopeless failure is one that no retry can mend. */
  | { readonly type: 'failed'; readonly reason: string; readonly isHopeless?: boolean }
  /** Ended through no fault of its own. */
  | { readonly type: 'lost'; readonly reason: string }
  | { readonly type: 'couldNotFetch'; readonly mapAttemptId: string; readonly reason: string }
);

export type JobEvent =
  | AttemptEvent
  | { readonly type: 'nodeLost'; readonly nodeId: string }
  | { readonly type: 'clusterResized'; readonly nodes: number }
  | { readonly type: 'stop'; readonly state: 'FAILED' | 'KILLED'; readonly reason: string }
  /** About once a second. */
  | { readonly type: 'tick' };

export interface Outcome {
  readonly state: EndState;
  readonly diagnostics: string;
}

export const isRunning = (attempt: Attempt): boolean => attempt.state === 'RUNNING';

/** What counts for a task: the word of its winner, or while it runs, of its first live attempt. */
export const statusOf = ({ winner, attempts }: Task): TaskStatus | undefined =>
  (winner ?? attempts.find(isRunning))?.status;

export const isDone = (task: Task): boolean => task.winner?.state === 'SUCCEEDED';

export const isLocal = ({ task, slot }: Attempt): boolean =>
  task.split?.hosts.includes(slot.node.host) ?? false;
