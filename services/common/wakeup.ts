import type { Clock } from './platform/clock.ts';

export interface WaitLimits {
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
}

/** Lets code wait for a condition that other code makes true, as a long poll does. */
export class Wakeup {
  private readonly waiters = new Set<() => void>();

  constructor(private readonly clock: Clock) {}

  /** Has every waiter test its condition again. */
  notify(): void {
    for (const check of this.waiters) check();
  }

  /** True once `condition` holds; false if the time runs out or the signal aborts first. */
  until(condition: () => boolean, { timeoutMs, signal }: WaitLimits = {}): Promise<boolean> {
    if (condition()) return Promise.resolve(true);
    if (signal?.aborted) return Promise.resolve(false);
    return new Promise((resolve) => {
      const finish = (held: boolean): void => {
        this.waiters.delete(check);
        timer?.cancel();
        signal?.removeEventListener('abort', giveUp);
        resolve(held);
      };
      const check = (): void => {
        if (condition()) finish(true);
      };
      const giveUp = (): void => finish(false);
      const timer = timeoutMs === undefined ? undefined : this.clock.after(timeoutMs, giveUp);
      signal?.addEventListener('abort', giveUp);
      this.waiters.add(check);
    });
  }
}
