import type { Logger } from '../../../common/logging.ts';
import { every, type Timer } from '../../../common/platform/clock.ts';
import type { Platform } from '../../../common/platform/platform.ts';

const LONGEST_SWEEP_INTERVAL_MS = 60_000;

/** Deletes files only after a delay, in which a wrong NameNode can be put right. */
export class Quarantine {
  /** When each file is due, soonest first. */
  private readonly due = new Map<string, number>();
  private readonly sweeps: Timer;

  constructor(
    private readonly platform: Platform,
    private readonly log: Logger,
    private readonly periodMs: number,
  ) {
    const sweep = (): void => void this.sweep();
    this.sweeps = every(platform.clock, Math.max(Math.min(periodMs, LONGEST_SWEEP_INTERVAL_MS), 1000), sweep);
  }

  add(path: string): void {
    this.due.delete(path);
    this.due.set(path, this.platform.clock.now() + this.periodMs);
  }

  stop(): void {
    this.sweeps.cancel();
    this.due.clear();
  }

  private async sweep(): Promise<void> {
    for (const [path, dueAt] of this.due) {
      if (dueAt > this.platform.clock.now()) return;
      this.due.delete(path);
      await this.platform.disk.remove(path).catch((error) => this.log.warn(`Cannot delete ${path}`, error));
    }
  }
}
