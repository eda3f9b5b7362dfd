/** With no task started for this long, tasks are long enough to repay their processes, or are waiting. */
const PATIENCE_MS = 10_000;

/**
 * How many containers a job asks for. Workers on one machine each offer all of its cores, and processes beyond
 * those cores only start and warm up again, where a running one could have taken the task in its turn.
 */
export class Width {
  private waiting = 0;
  private movedAt = 0;

  /** `cores` is Infinity where the workers have machines of their own. */
  constructor(private readonly cores: number) {}

  containersWanted(waiting: number, held: number, now: number): number {
    if (waiting < this.waiting || this.waiting === 0) this.movedAt = now;
    this.waiting = waiting;
    if (now - this.movedAt >= PATIENCE_MS) return waiting;
    // One to spare keeps the cores busy while another waits for a disk.
    return Math.max(0, Math.min(waiting, this.cores + 1 - held));
  }
}
