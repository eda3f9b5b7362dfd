import type { TaskKind } from '../api/context.ts';
import type { InputSplit } from '../api/input-format.ts';
import type { Attempt, Task } from './model.ts';
import { Pace } from './pace.ts';
import { WaitingTasks } from './waiting-tasks.ts';

/** A job's maps, or its reduces. */
export class TaskGroup {
  readonly tasks: readonly Task[];
  readonly waiting: WaitingTasks;
  readonly running = new Set<Attempt>();
  readonly pace = new Pace();
  /** Attempts that deserve a rival, and have none yet. */
  stragglers: Attempt[] = [];
  done = 0;

  constructor(jobId: string, kind: TaskKind, splits: readonly (InputSplit | undefined)[]) {
    const prefix = `${jobId.replace(/^job/, 'task')}_${kind[0]}_`;
    this.tasks = splits.map((split, partition) => {
      return { id: prefix + String(partition).padStart(6, '0'), kind, partition, split, attempts: [] };
    });
    this.waiting = new WaitingTasks(this.tasks);
  }

  get isComplete(): boolean {
    return this.done === this.tasks.length;
  }

  /** From 0 to 1. */
  get progress(): number {
    const furthest = new Map<Task, number>();
    for (const { task, status } of this.running) {
      furthest.set(task, Math.max(furthest.get(task) ?? 0, status?.progress ?? 0));
    }
    const sum = [...furthest.values()].reduce((total, progress) => total + progress, this.done);
    return this.tasks.length === 0 ? 0 : sum / this.tasks.length;
  }
}
