import type { Address } from '../../../common/address.ts';
import { messageOf } from '../../../common/errors.ts';
import type { FileSystems } from '../../../common/fs/file-systems.ts';
import type { Logger } from '../../../common/logging.ts';
import { every } from '../../../common/platform/clock.ts';
import type { Platform } from '../../../common/platform/platform.ts';
import { Wakeup } from '../../../common/wakeup.ts';
import type { ContainerExit } from '../../../yarn/containers/container-spec.ts';
import { Coordinator } from '../../coordinator/coordinator.ts';
import { insideOf } from '../../coordinator/inside.ts';
import { isRunning, type Demand, type JobEvent, type Slot } from '../../coordinator/model.ts';
import { attemptRecord, countersOf } from '../../coordinator/records.ts';
import { policyOf } from '../../coordinator/settings.ts';
import { MAX_REPORTED_FAILURES, updateOf, type JobRecord, type JobUpdate } from '../../history/job-record.ts';
import type { JobDescription } from '../job-description.ts';
import type { AttemptEnding } from '../protocols.ts';
import { concludeJob } from './conclusion.ts';
import { describeExit, TaskProcess } from './task-process.ts';

/** All that differs between local mode, the JobTracker and YARN. */
export interface Host {
  /** Replaces the last demand. The host answers later, with `offer`. */
  ask(demand: Demand): void;
  /** Starts a task process, and gives the address that serves its node's map output. */
  launch(slot: Slot, ticket: string): Promise<Address>;
  /** Stops the slot's process, and takes the slot back. */
  release(slot: Slot): void;
  /** Whether a slot that is given back would go to another job; undefined if the host cannot tell. */
  hasRivals(): boolean | undefined;
  waitReason(): string | undefined;
  /** Stores the outcome before anything acts on it. Rejects if another master has taken over the job. */
  decide(record: JobRecord): Promise<void>;
}

export interface MasterContext {
  /** With the job's configuration and user. */
  readonly fileSystems: FileSystems;
  readonly log: Logger;
  /** 1, or more when the job is run again after its master died. */
  readonly run: number;
}

const TICK_MS = 250;
const WATCH_MS = 250;
/** A stopped attempt gets this long to die before its files are removed. */
const DYING_MS = 2000;
/** Starting a process costs time, so a job keeps one this long even while another job waits. */
const SHORTEST_TURN_MS = 2000;
/** Where nobody says whether others wait, a slot goes back after this long in case they do. */
const BLIND_TURN_MS = 30_000;

/** The coordinator's shell: it takes one job from its first task to its commit, in whatever slots its host finds. */
export class JobMaster {
  readonly coordinator: Coordinator;
  readonly changed: Wakeup;
  readonly platform: Platform;
  private readonly processes = new Map<string, TaskProcess>();
  private readonly abandoned = new AbortController();
  private hasStarted = false;
  private final?: JobRecord;

  constructor(
    readonly job: JobDescription,
    private readonly host: Host,
    private readonly context: MasterContext,
  ) {
    const { conf, platform } = context.fileSystems.context;
    this.platform = platform;
    this.changed = new Wakeup(platform.clock);
    this.coordinator = new Coordinator(job, policyOf(conf), context.run, platform.clock.now());
  }

  /** Rejects only if the host cannot store the outcome, or gives the job up. */
  async run(): Promise<JobRecord> {
    const { fileSystems, log } = this.context;
    const { signal } = this.abandoned;
    this.hasStarted = true;
    this.host.ask(this.coordinator.demand());
    const ticker = every(this.platform.clock, TICK_MS, () => this.step({ type: 'tick' }));
    await this.changed.until(() => this.coordinator.outcome !== undefined, { signal });
    ticker.cancel();
    const isQuiet = (): boolean => [...this.processes.values()].every((each) => !each.wasInterrupted);
    await this.changed.until(isQuiet, { timeoutMs: DYING_MS, signal });
    signal.throwIfAborted();

    const decided: JobRecord = { ...this.record(), ...this.coordinator.outcome };
    await this.host.decide(decided);
    return concludeJob(decided, fileSystems, log);
  }

  /** Tells those who watch that the job has ended. The host calls it once history holds the record. */
  publish(record: JobRecord): void {
    this.final = record;
    this.changed.notify();
  }

  /** Leaves the job unfinished, for a later master. */
  abandon(): void {
    this.abandoned.abort();
  }

  /** False if the job has no use for the slot, which then stays the host's. */
  offer(slot: Slot): boolean {
    const { clock, random } = this.platform;
    const attempt = this.coordinator.offer(slot, clock.now());
    if (attempt) {
      const ticket = `${this.job.id} ${slot.id} ${random.bytes(16).toString('hex')}`;
      const shuffle = this.host.launch(slot, ticket);
      const process = new TaskProcess(this, ticket, attempt, shuffle);
      this.processes.set(slot.id, process);
      shuffle.catch((error: unknown) => process.fail(`Cannot start a task process: ${messageOf(error)}`));
    }
    this.host.ask(this.coordinator.demand());
    return attempt !== undefined;
  }

  slotEnded(slotId: string, exit: ContainerExit): void {
    const process = this.processes.get(slotId);
    if (!process) return;
    this.processes.delete(slotId);
    this.step({ ...describeExit(exit), attemptId: process.attempt.id });
  }

  step(event: JobEvent): void {
    if (this.abandoned.signal.aborted) return;
    for (const attempt of this.coordinator.step(event, this.platform.clock.now())) {
      this.context.log.info(`${attempt.id} ${attempt.state}: ${attempt.diagnostics}`);
      const process = this.processes.get(attempt.slot.id);
      if (process) this.dismiss(process, true);
    }
    if (event.type === 'progressed') return;
    if (this.hasStarted) this.host.ask(this.coordinator.demand());
    this.changed.notify();
  }

  /** Gives a process that has finished its attempt another, or else dismisses it. */
  reuse(process: TaskProcess): boolean {
    const now = this.platform.clock.now();
    const next = this.mayKeep(now - process.startedAt) && this.coordinator.offer(process.attempt.slot, now);
    if (next) process.attempt = next;
    else this.dismiss(process, false);
    this.host.ask(this.coordinator.demand());
    return Boolean(next);
  }

  processOf(ticket: string): TaskProcess | undefined {
    const process = this.processes.get(ticket.split(' ')[1]);
    return process?.ticket === ticket && isRunning(process.attempt) ? process : undefined;
  }

  async watch(signal?: AbortSignal): Promise<JobUpdate> {
    await this.changed.until(() => this.final !== undefined, { timeoutMs: WATCH_MS, signal });
    return this.update();
  }

  /** A job that has already decided its outcome keeps it. */
  async kill(reason: string, signal?: AbortSignal): Promise<JobUpdate> {
    this.step({ type: 'stop', state: 'KILLED', reason });
    await this.changed.until(() => this.final !== undefined, { signal });
    return this.update();
  }

  /** False unless the attempt was running. */
  endAttempt(attemptId: string, state: AttemptEnding, user: string): boolean {
    if (this.coordinator.attempts.get(attemptId)?.state !== 'RUNNING') return false;
    this.step({ type: state === 'FAILED' ? 'failed' : 'lost', attemptId, reason: `Ended by ${user}.` });
    return true;
  }

  update(): JobUpdate {
    if (this.final) return updateOf(this.final);
    const { id, name, user, queue, submittedAt } = this.job;
    const { maps, reduces, failures, attempts } = this.coordinator;
    const isIdle = maps.running.size + reduces.running.size === 0;
    return {
      ...{ id, name, user, queue, submittedAt },
      state: attempts.size > 0 ? 'RUNNING' : 'PREP',
      tasks: { map: maps.tasks.length, reduce: reduces.tasks.length },
      progress: { map: maps.progress, reduce: reduces.progress },
      diagnostics: (isIdle && this.host.waitReason()) || '',
      failures: failures.slice(0, MAX_REPORTED_FAILURES).map(({ id, diagnostics }) => ({ id, diagnostics })),
    };
  }

  record(): JobRecord {
    if (this.final) return this.final;
    const { clock } = this.platform;
    const epoch = clock.wallTime() - clock.now();
    return {
      ...this.update(),
      counters: countersOf(this.coordinator, clock.now()),
      attempts: [...this.coordinator.attempts.values()].map((attempt) => attemptRecord(attempt, epoch)),
      inside: insideOf(this.coordinator),
    };
  }

  private mayKeep(heldMs: number): boolean {
    const hasRivals = this.host.hasRivals();
    return hasRivals === false || heldMs < (hasRivals ? SHORTEST_TURN_MS : BLIND_TURN_MS);
  }

  private dismiss(process: TaskProcess, isInterrupted: boolean): void {
    process.wasInterrupted = isInterrupted;
    this.host.release(process.attempt.slot);
  }
}
