import type { BufferTrace, Level, Spill } from './recording.ts';

const MAX_LEVELS = 96;
const MAX_SPILLS = 48;

/** Traces how a map's buffer fills and empties. The longer the map runs, the further apart its looks are. */
export class BufferRecorder {
  /** The number of records at which the next level is wanted. */
  nextLook = 1;
  private stride = 1;
  private levels: Level[] = [];
  private readonly spills: Spill[] = [];
  private spillCount = 0;
  private merge?: Spill;

  constructor(private readonly limitBytes: number) {}

  addLevel(level: Level): void {
    if (this.levels.push(level) === MAX_LEVELS) {
      this.levels = this.levels.filter((_, index) => index % 2 === 1);
      this.stride *= 2;
    }
    this.nextLook += this.stride;
  }

  addSpill(spill: Spill): void {
    if (this.spillCount++ < MAX_SPILLS) this.spills.push(spill);
  }

  setMerge(merge: Spill): void {
    this.merge = merge;
  }

  trace(): BufferTrace {
    const { limitBytes, levels, spills, spillCount, merge } = this;
    return { limitBytes, levels, spills, spillCount, merge };
  }
}
