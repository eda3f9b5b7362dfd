import type { Address } from '../../common/address.ts';
import type { InputSplit } from '../api/input-format.ts';
import type { MapCompletion } from '../task/umbilical.ts';
import {
  isDone,
  isRunning,
  type Attempt,
  type AttemptEvent,
  type Demand,
  type EndState,
  type JobEvent,
  type Outcome,
  type Slot,
  type Task,
} from './model.ts';
import { NodeHealth } from './node-health.ts';
import type { Policy } from './settings.ts';
import { TaskGroup } from './task-group.ts';

export interface JobShape {
  readonly id: string;
  readonly splits: readonly InputSplit[];
  readonly reduces: number;
}

/** As in Hadoop, each restart of a job numbers its attempts from the next thousand. */
const ATTEMPTS_PER_RUN = 1000;
/** A longer gap between ticks means that the coordinator itself was paused. */
const LONGEST_TICK_MS = 5000;
const SPECULATIVE_SHARE = 0.1;
const MIN_SPECULATIVE_ATTEMPTS = 2;

/**
 * Every decision about one job. It says what it wants (`demand`), is offered slots (`offer`) and takes events
 * (`step`). It does no I/O and is told the time, so every host, and the simulator, runs the same one.
 */
export class Coordinator {
  readonly maps: TaskGroup;
  readonly reduces: TaskGroup;
  readonly attempts = new Map<string, Attempt>();
  /** Both only grow, so a reader keeps its place by index. */
  readonly completions: MapCompletion[] = [];
  readonly failures: Attempt[] = [];
  /** Set once. By then no attempt is running. */
  outcome?: Outcome;
  private readonly health: NodeHealth;
  private toStop: Attempt[] = [];
  private tickedAt: number;
  private movedAt: number;
  private isStuck = false;

  /** `run` is 1, or more once a master has restarted the job. */
  constructor(
    { id, splits, reduces }: JobShape,
    private readonly policy: Policy,
    private readonly run: number,
    private now: number,
  ) {
    this.maps = new TaskGroup(id, 'map', splits);
    this.reduces = new TaskGroup(id, 'reduce', Array.from({ length: reduces }));
    this.health = new NodeHealth(policy.maxFailuresPerNode);
    this.tickedAt = this.movedAt = now;
    this.endIfComplete();
  }

  demand(): Demand {
    const groups = this.openGroups();
    const slots = groups.reduce((sum, group) => sum + group.waiting.size + group.stragglers.length, 0);
    return { slots, hosts: this.maps.waiting.countByHost, avoid: this.uselessHosts(groups) };
  }

  /** Starts an attempt in the slot, if one should run there. Maps always come first. */
  offer(slot: Slot, now: number): Attempt | undefined {
    this.now = now;
    const { host } = slot.node;
    const groups = this.openGroups();
    const fits = (task: Task): boolean => !this.health.unfitFor(task).includes(host);
    if (!this.isStuck && this.health.badHosts().includes(host)) return undefined;
    for (const group of groups) {
      const task = group.waiting.take(host, (retried) => this.isStuck || fits(retried));
      if (task) return this.start(task, slot, false);
      const straggler = group.stragglers.find((attempt) => fits(attempt.task));
      if (straggler) return this.start(straggler.task, slot, true);
    }
    return undefined;
  }

  /** Returns the attempts that it has ended, whose processes must be stopped. */
  step(event: JobEvent, now: number): Attempt[] {
    this.now = now;
    if (this.outcome) return [];
    if ('attemptId' in event) this.hear(event);
    else if (event.type === 'nodeLost') this.loseNode(event.nodeId);
    else if (event.type === 'clusterResized') this.health.clusterSize = event.nodes;
    else if (event.type === 'stop') this.end(event.state, event.reason);
    else this.tick();
    return this.toStop.splice(0);
  }

  /** A late word from an attempt that has ended changes nothing. */
  private hear(event: AttemptEvent): void {
    const attempt = this.attempts.get(event.attemptId);
    if (!attempt || !isRunning(attempt)) return;
    attempt.heardAt = this.now;
    if ('status' in event) attempt.status = event.status;
    switch (event.type) {
      case 'progressed':
        return;
      case 'askedToCommit':
        attempt.task.committer ??= attempt;
        if (attempt.task.committer !== attempt) this.kill(attempt, 'Another attempt is committing.');
        return;
      case 'succeeded':
        return this.succeed(attempt, event.shuffle);
      case 'failed':
        return this.fail(attempt, event.reason, event.isHopeless);
      case 'lost':
        return this.kill(attempt, event.reason);
      case 'couldNotFetch':
        return this.doubtOutput(event.mapAttemptId, event.reason);
    }
  }

  private start(task: Task, slot: Slot, isSpeculative: boolean): Attempt {
    const number = (this.run - 1) * ATTEMPTS_PER_RUN + task.attempts.length;
    const attempt: Attempt = {
      id: `${task.id.replace(/^task/, 'attempt')}_${number}`,
      task,
      slot,
      isSpeculative,
      state: 'RUNNING',
      startedAt: this.now,
      heardAt: this.now,
      diagnostics: '',
      fetchFailures: 0,
    };
    task.attempts.push(attempt);
    this.attempts.set(attempt.id, attempt);
    const group = this.groupOf(task);
    group.running.add(attempt);
    group.stragglers = group.stragglers.filter((straggler) => straggler.task !== task);
    this.movedAt = this.now;
    this.isStuck = false;
    return attempt;
  }

  private succeed(attempt: Attempt, shuffle: Address): void {
    const { task, id } = attempt;
    const group = this.groupOf(task);
    group.pace.record(attempt, this.workingTime(attempt));
    task.winner = attempt;
    group.done++;
    this.finish(attempt, 'SUCCEEDED', '');
    for (const rival of task.attempts.filter(isRunning)) this.kill(rival, `${id} finished first.`);
    if (task.kind === 'map') this.completions.push({ map: task.partition, attemptId: id, shuffle });
    this.endIfComplete();
  }

  private fail(attempt: Attempt, reason: string, isHopeless = false): void {
    const { task } = attempt;
    this.finish(attempt, 'FAILED', reason);
    this.failures.push(attempt);
    this.health.blame(attempt);
    const count = task.attempts.filter(({ state }) => state === 'FAILED').length;
    if (isHopeless || count >= this.policy.maxAttempts[task.kind]) {
      const how = count > 1 ? ` ${count} times` : '';
      this.end('FAILED', `Task ${task.id} failed${how}:\n${reason}`);
    }
  }

  private kill(attempt: Attempt, reason: string): void {
    this.finish(attempt, 'KILLED', reason);
  }

  /** Also takes back a map's success. A task that is left with nothing goes back in line. */
  private finish(attempt: Attempt, state: EndState, diagnostics: string): void {
    const { task } = attempt;
    const group = this.groupOf(task);
    if (attempt.state === 'SUCCEEDED') group.done--;
    else attempt.finishedAt = this.now;
    if (group.running.delete(attempt) && state !== 'SUCCEEDED') this.toStop.push(attempt);
    group.stragglers = group.stragglers.filter((straggler) => straggler !== attempt);
    attempt.state = state;
    attempt.diagnostics = diagnostics;
    if (task.committer === attempt && state !== 'SUCCEEDED') task.committer = undefined;
    if (!isDone(task) && !task.attempts.some(isRunning)) group.waiting.retry(task);
  }

  private doubtOutput(mapAttemptId: string, reason: string): void {
    const map = this.attempts.get(mapAttemptId);
    if (map?.state !== 'SUCCEEDED' || ++map.fetchFailures < this.policy.maxFetchFailures) return;
    this.fail(map, `Too many fetch failures. The last was: ${reason}`);
  }

  private loseNode(nodeId: string): void {
    const needsMapOutput = !this.reduces.isComplete;
    for (const attempt of this.attempts.values()) {
      const { node } = attempt.slot;
      const holdsOutput = needsMapOutput && attempt.task.kind === 'map' && attempt.state === 'SUCCEEDED';
      if (node.id !== nodeId || !(holdsOutput || isRunning(attempt))) continue;
      this.kill(attempt, `Lost the node ${node.host}${holdsOutput ? ', and with it the map output' : ''}.`);
    }
  }

  private tick(): void {
    const running = [...this.maps.running, ...this.reduces.running];
    const { taskTimeoutMs } = this.policy;
    const wasPaused = this.now - this.tickedAt > LONGEST_TICK_MS;
    this.tickedAt = this.now;
    for (const attempt of running) {
      // A reduce that waits for maps has nothing to report.
      if (wasPaused || this.awaitsMaps(attempt)) attempt.heardAt = this.now;
      if (isRunning(attempt) && taskTimeoutMs > 0 && this.now - attempt.heardAt > taskTimeoutMs) {
        const seconds = taskTimeoutMs / 1000;
        this.fail(attempt, `Timed out after ${seconds} secs without progress (mapreduce.task.timeout).`);
      }
    }
    if (this.outcome) return;
    this.unstick();
    if (this.policy.speculate.map) this.findStragglers(this.maps);
    if (this.policy.speculate.reduce && this.maps.isComplete) this.findStragglers(this.reduces);
  }

  /** When tasks wait and none works, the job stops choosing its nodes, and a reduce makes way for a map. */
  private unstick(): void {
    const needed = this.maps.isComplete ? this.reduces : this.maps;
    if (needed.running.size > 0) this.movedAt = this.now;
    if (this.now - this.movedAt < this.policy.patienceMs) return;
    const youngest = [...this.reduces.running].findLast((reduce) => this.awaitsMaps(reduce));
    if (youngest) this.kill(youngest, 'Preempted to make room for a map.');
    this.isStuck = true;
    this.movedAt = this.now;
  }

  private findStragglers(group: TaskGroup): void {
    const running = [...group.running];
    const allowed = Math.max(MIN_SPECULATIVE_ATTEMPTS, Math.floor(SPECULATIVE_SHARE * running.length));
    const alone = running.filter(({ task }) => task.attempts.filter(isRunning).length === 1);
    const races = (running.length - alone.length) / 2;
    group.stragglers = alone
      .filter((attempt) => {
        const elapsedMs = this.workingTime(attempt);
        if (attempt.task.committer || elapsedMs < this.policy.speculationDelayMs) return false;
        return group.pace.isStraggling(attempt, elapsedMs);
      })
      .slice(0, group.waiting.size > 0 ? 0 : Math.max(0, allowed - races));
  }

  /** A reduce cannot be blamed for the time before the last map finished. */
  private workingTime({ task, startedAt }: Attempt): number {
    const lastMap = this.attempts.get(this.completions.at(-1)?.attemptId ?? '');
    return this.now - Math.max(startedAt, task.kind === 'reduce' ? (lastMap?.finishedAt ?? 0) : 0);
  }

  private awaitsMaps({ task, status }: Attempt): boolean {
    return task.kind === 'reduce' && !this.maps.isComplete && (status?.phase ?? 'shuffle') === 'shuffle';
  }

  /** A reduce starts only when no map waits, so that it never takes a slot that a map needs. */
  private openGroups(): TaskGroup[] {
    if (this.outcome) return [];
    const { done, tasks, waiting } = this.maps;
    const isReady = done >= this.policy.slowStart * tasks.length && waiting.size === 0;
    return isReady ? [this.maps, this.reduces] : [this.maps];
  }

  private uselessHosts(groups: readonly TaskGroup[]): string[] {
    if (this.isStuck) return [];
    if (groups.some(({ waiting }) => waiting.hasFresh)) return this.health.badHosts();
    const [first = [], ...others] = groups
      .flatMap(({ waiting, stragglers }) => [...waiting.retrying, ...stragglers.map(({ task }) => task)])
      .map((task) => this.health.unfitFor(task));
    return first.filter((host) => others.every((unfit) => unfit.includes(host)));
  }

  /** Once every reduce is done, a map that is being run again is no longer needed. */
  private endIfComplete(): void {
    const last = this.reduces.tasks.length > 0 ? this.reduces : this.maps;
    if (last.isComplete) this.end('SUCCEEDED', '');
  }

  private end(state: EndState, diagnostics: string): void {
    this.outcome = { state, diagnostics };
    for (const attempt of [...this.maps.running, ...this.reduces.running]) {
      this.kill(attempt, 'The job has ended.');
    }
  }

  private groupOf(task: Task): TaskGroup {
    return task.kind === 'map' ? this.maps : this.reduces;
  }
}
