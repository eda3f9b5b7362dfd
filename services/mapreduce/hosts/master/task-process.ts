import type { Address } from '../../../common/address.ts';
import type { Handlers } from '../../../common/rpc/protocol.ts';
import { ExitStatus, type ContainerExit } from '../../../yarn/containers/container-spec.ts';
import type { Attempt } from '../../coordinator/model.ts';
import type { MapCompletion, TaskSpec, TaskStatus } from '../../task/umbilical.ts';
import { LONG_POLL_MS, unknownProcess, type UmbilicalProtocol, type Welcome } from '../protocols.ts';
import type { JobMaster } from './job-master.ts';

/** The node's own account of why a process ended is better than ours, so it gets this long to give one. */
const EXIT_REPORT_MS = 5000;
const COMPLETIONS_PER_CALL = 10_000;

/** YARN's codes for a container that the cluster took away: aborted, disks failed, preempted. */
const BLAMELESS_EXITS: readonly number[] = [ExitStatus.aborted, -101, -102];

export function describeExit({ exitCode, diagnostics }: ContainerExit): {
  type: 'failed' | 'lost';
  reason: string;
} {
  if (BLAMELESS_EXITS.includes(exitCode)) return { type: 'lost', reason: diagnostics };
  if (exitCode === ExitStatus.exceededMemory || diagnostics.includes('heap out of memory')) {
    const advice = 'The task ran out of memory. Keep less, or raise mapreduce.map.memory.mb.';
    return { type: 'failed', reason: `${advice}\n${diagnostics}` };
  }
  return { type: 'failed', reason: diagnostics || 'The task process exited before its task was done.' };
}

/** The master's end of one process's umbilical. */
export class TaskProcess {
  readonly startedAt: number;
  /** It was told to stop in the middle of an attempt, and may still be writing. */
  wasInterrupted = false;

  constructor(
    readonly master: JobMaster,
    readonly ticket: string,
    public attempt: Attempt,
    private readonly shuffle: Promise<Address>,
  ) {
    this.startedAt = attempt.startedAt;
  }

  join(connection: AbortSignal): Welcome {
    const { clock } = this.master.platform;
    const giveUp = (): void => this.fail('Lost contact with the task process.');
    connection.addEventListener('abort', () => clock.after(EXIT_REPORT_MS, giveUp, { background: true }));
    const phase = this.attempt.task.kind === 'map' ? 'map' : 'shuffle';
    this.report({ phase, progress: 0, status: '', counters: {} });
    const { user, code, conf, shuffleKey } = this.master.job;
    return { user, code, conf, shuffleKey, host: this.attempt.slot.node.host, task: this.spec() };
  }

  report(status: TaskStatus): void {
    this.master.step({ type: 'progressed', attemptId: this.attempt.id, status });
  }

  async mapCompletions(from: number, signal: AbortSignal): Promise<MapCompletion[]> {
    const { coordinator, changed } = this.master;
    await changed.until(() => coordinator.completions.length > from, { timeoutMs: LONG_POLL_MS, signal });
    return coordinator.completions.slice(from, from + COMPLETIONS_PER_CALL);
  }

  canCommit(): boolean {
    this.master.step({ type: 'askedToCommit', attemptId: this.attempt.id });
    return this.attempt.task.committer === this.attempt;
  }

  async succeed(status: TaskStatus): Promise<TaskSpec | undefined> {
    const { attempt, master } = this;
    master.step({ type: 'succeeded', attemptId: attempt.id, status, shuffle: await this.shuffle });
    return attempt.state === 'SUCCEEDED' && master.reuse(this) ? this.spec() : undefined;
  }

  fail(reason: string, isHopeless = false): void {
    if (this.attempt.state !== 'RUNNING') return;
    this.master.step({ type: 'failed', attemptId: this.attempt.id, reason, isHopeless });
  }

  private spec(): TaskSpec {
    const { kind, partition, split } = this.attempt.task;
    return { attemptId: this.attempt.id, kind, partition, split, maps: this.master.job.splits.length };
  }
}

export function umbilicalHandlers(
  masterOf: (jobId: string) => JobMaster | undefined,
): Handlers<typeof UmbilicalProtocol> {
  const holder = (ticket: string): TaskProcess => {
    const process = masterOf(ticket.split(' ')[0])?.processOf(ticket);
    if (!process) throw unknownProcess('The job has no more use for this task process');
    return process;
  };
  return {
    join: ({ ticket }, call) => holder(ticket).join(call.signal),
    mapCompletions: ({ ticket, from }, call) => holder(ticket).mapCompletions(from, call.signal),
    canCommit: ({ ticket }) => ({ isAllowed: holder(ticket).canCommit() }),
    succeed: async ({ ticket, status }) => ({ next: await holder(ticket).succeed(status) }),
    report({ ticket, status }) {
      holder(ticket).report(status);
      return {};
    },
    reportFetchFailure({ ticket, mapAttemptId, reason }) {
      const { master, attempt } = holder(ticket);
      master.step({ type: 'couldNotFetch', attemptId: attempt.id, mapAttemptId, reason });
      return {};
    },
    fail({ ticket, reason, isHopeless }) {
      holder(ticket).fail(reason, isHopeless);
      return {};
    },
  };
}
