import { TASK_COUNTERS } from '../api/counters.ts';
import type { Attempt } from './model.ts';

/** An attempt is not a straggler until it has taken this many times as long as its peers. */
const SLOWNESS = 2;

function inputBytes({ task, status }: Attempt): number {
  return task.split?.length ?? status?.counters[TASK_COUNTERS]?.REDUCE_SHUFFLE_BYTES ?? 0;
}

/** Learns from finished attempts how long a task should take, so that a large task is not taken for a slow one. */
export class Pace {
  private finished = 0;
  private totalMs = 0;
  private totalBytes = 0;

  record(attempt: Attempt, elapsedMs: number): void {
    this.finished++;
    this.totalMs += elapsedMs;
    this.totalBytes += inputBytes(attempt);
  }

  /** Whether a new attempt would probably finish sooner than this one. */
  isStraggling(attempt: Attempt, elapsedMs: number): boolean {
    if (this.finished === 0) return false;
    const relativeSize = (inputBytes(attempt) + 1) / (this.totalBytes / this.finished + 1);
    const expectedMs = (this.totalMs / this.finished) * Math.max(1, relativeSize);
    const progress = attempt.status?.progress ?? 0;
    // Input is read in blocks, so an attempt can hang with all of it read: silence is a sign too.
    const remainingMs = progress > 0 && progress < 1 ? elapsedMs / progress - elapsedMs : elapsedMs;
    return elapsedMs > SLOWNESS * expectedMs && remainingMs > expectedMs;
  }
}
