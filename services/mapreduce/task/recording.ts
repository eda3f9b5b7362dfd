/** What a task notes of its own work, for the console. Plain data, of a size that no input can raise. */

/** Only this many maps and reduces keep samples and a trace of their buffer. */
export const DETAILED_TASKS = 16;

/** The shuffle matrix has at most this many rows and columns. Past that, neighbouring tasks share one. */
const MAX_BANDS = 24;

export const LARGEST_GROUPS = 5;

export interface Sample {
  readonly key: string;
  readonly value: string;
  /** The reducer that it goes to. */
  readonly partition?: number;
}

export interface GroupSample {
  readonly key: string;
  /** The first few. */
  readonly values: readonly string[];
  readonly size: number;
}

/** How many records the map had written, and how many bytes of the buffer were then in use. */
export type Level = readonly [records: number, bytes: number];

/** One emptying of the buffer. */
export interface Spill {
  readonly level: Level;
  /** What reached the disk, after any combiner. */
  readonly records: number;
  readonly bytes: number;
}

export interface BufferTrace {
  readonly limitBytes: number;
  readonly levels: readonly Level[];
  /** The first of the `spillCount`. */
  readonly spills: readonly Spill[];
  readonly spillCount: number;
  /** The last emptying, which is merged with the spills into the map's output. */
  readonly merge?: Spill;
}

export interface TaskRecording {
  readonly read: readonly Sample[];
  readonly written: readonly Sample[];
  /** The start of a map's first partitions, sorted and combined. */
  readonly sorted: readonly Sample[];
  readonly buffer?: BufferTrace;
  /** The bytes that a map left for each band of reducers. */
  readonly sent?: readonly number[];
  readonly firstGroups: readonly GroupSample[];
  /** Largest first. */
  readonly largestGroups: readonly Omit<GroupSample, 'values'>[];
}

/** How many of `tasks` share a row or a column. */
export const bandSize = (tasks: number): number => Math.max(1, Math.ceil(tasks / MAX_BANDS));
