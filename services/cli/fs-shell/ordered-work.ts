import type { Shell } from './shell.ts';

interface Running {
  readonly weight: number;
  /** Resolves to what must be said, or thrown, once all earlier work has had its say. */
  readonly outcome: Promise<() => void>;
}

/** Runs several pieces of work at once, and reports on them in the order in which they were started. */
export class OrderedWork {
  private readonly running: Running[] = [];
  private load = 0;

  constructor(
    private readonly shell: Shell,
    readonly capacity: number,
  ) {}

  /** Resolves once the work has started, which it does when there is room for its weight. */
  async start<T>(weight: number, work: () => Promise<T>, report?: (result: T) => void): Promise<void> {
    while (this.running.length > 0 && this.load + weight > this.capacity) await this.finishOldest();
    const outcome = work().then(
      (result) => () => report?.(result),
      (error: unknown) => () => {
        throw error;
      },
    );
    this.load += weight;
    this.running.push({ weight, outcome });
  }

  async drain(): Promise<void> {
    while (this.running.length > 0) await this.finishOldest();
  }

  private async finishOldest(): Promise<void> {
    const { weight, outcome } = this.running.shift()!;
    const report = await outcome;
    this.load -= weight;
    try {
      await this.shell.attempt(report);
    } catch (fatal) {
      await Promise.all(this.running.splice(0).map((other) => other.outcome));
      throw fatal;
    }
  }
}
