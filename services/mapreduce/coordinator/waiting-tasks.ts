import type { Task } from './model.ts';

/** Tasks in order, any of which may leave. All join before the first is taken. */
class Line extends Set<Task> {
  /** A new iterator would step over every task that has left, which makes a large job quadratic. */
  private readonly cursor = this.values();

  /** The caller must delete it. */
  first(): Task | undefined {
    return this.cursor.next().value;
  }
}

/** The tasks of one type that need an attempt: those being retried first, then the local ones. */
export class WaitingTasks {
  private readonly retries = new Set<Task>();
  private readonly fresh = new Line();
  private readonly freshByHost = new Map<string, Line>();
  /** How many first attempts would find their input on each host. */
  readonly countByHost = new Map<string, number>();

  constructor(tasks: readonly Task[]) {
    for (const task of tasks) {
      this.fresh.add(task);
      for (const host of task.split?.hosts ?? []) {
        this.freshByHost.set(host, (this.freshByHost.get(host) ?? new Line()).add(task));
      }
    }
    for (const [host, local] of this.freshByHost) this.countByHost.set(host, local.size);
  }

  get size(): number {
    return this.retries.size + this.fresh.size;
  }

  get hasFresh(): boolean {
    return this.fresh.size > 0;
  }

  get retrying(): ReadonlySet<Task> {
    return this.retries;
  }

  retry(task: Task): void {
    this.retries.add(task);
  }

  take(host: string, mayRetry: (task: Task) => boolean): Task | undefined {
    for (const task of this.retries) {
      if (!mayRetry(task)) continue;
      this.retries.delete(task);
      return task;
    }
    const task = (this.freshByHost.get(host) ?? this.fresh).first();
    if (task === undefined) return undefined;
    this.fresh.delete(task);
    for (const holder of task.split?.hosts ?? []) {
      const local = this.freshByHost.get(holder);
      if (!local?.delete(task)) continue;
      if (local.size > 0) this.countByHost.set(holder, local.size);
      else for (const index of [this.freshByHost, this.countByHost]) index.delete(holder);
    }
    return task;
  }
}
