import type { Counters } from '../api/counters.ts';
import type { Recorder } from './recorder.ts';
import type { TaskPhase, TaskStatus, Umbilical } from './umbilical.ts';

const REPORT_EVERY_MS = 500;
const MAX_STATUS_LENGTH = 512;
const MAX_RECORDS_PER_LOOK = 1024;
const SLOW_LOOK_MS = 50;

const PROGRESS_OF_PHASE = { map: [0, 1], shuffle: [0, 1 / 3], sort: [1 / 3, 1 / 3], reduce: [2 / 3, 1 / 3] };

/** Tells the coordinator how a task is doing. It has no timer: a task that hangs falls silent. */
export class Reporter {
  private status = '';
  private fraction = 0;
  private reportedAt = performance.now();
  private lookedAt = this.reportedAt;
  private recordsPerLook = 1;
  private recordsLeft = 1;

  constructor(
    private readonly umbilical: Umbilical,
    private readonly counters: Counters,
    private readonly recorder: Recorder,
    private phase: TaskPhase,
  ) {}

  setStatus(text: string): void {
    this.status = String(text).slice(0, MAX_STATUS_LENGTH);
    this.beat();
  }

  advance(phase: TaskPhase, fraction: number): void {
    this.phase = phase;
    this.fraction = fraction;
    this.beat();
  }

  /** Cheap enough for every record: the faster they come, the more pass between looks at the clock. */
  isTimeToLook(): boolean {
    if (--this.recordsLeft > 0) return false;
    const now = performance.now();
    const areQuick = now - this.lookedAt < SLOW_LOOK_MS;
    this.recordsPerLook = areQuick ? Math.min(2 * this.recordsPerLook, MAX_RECORDS_PER_LOOK) : 1;
    this.recordsLeft = this.recordsPerLook;
    this.lookedAt = now;
    return true;
  }

  beat(): void {
    const now = performance.now();
    if (now - this.reportedAt < REPORT_EVERY_MS) return;
    this.reportedAt = now;
    this.umbilical.report(this.snapshot());
  }

  snapshot(): TaskStatus {
    const { phase, status } = this;
    const [start, share] = PROGRESS_OF_PHASE[phase];
    return {
      phase,
      status,
      progress: start + share * this.fraction,
      counters: this.counters.values(),
      recording: this.recorder.snapshot(),
    };
  }
}
