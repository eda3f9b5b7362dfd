/** The recordings of a job's tasks, put together. Its size is bounded, however large the job. */
import type { FileSplit, InputSplit } from '../api/input-format.ts';
import type { TaskRecording } from '../task/recording.ts';

export interface ShownSplit extends InputSplit, Partial<Pick<FileSplit, 'path' | 'start'>> {
  /** The map that reads it. */
  readonly map: number;
}

/** Bytes from each band of maps to each band of reduces. A band is one task, unless there are many. */
export interface ShuffleMatrix {
  readonly mapsPerRow: number;
  readonly reducesPerColumn: number;
  readonly rows: readonly (readonly number[])[];
}

export interface ReduceLoad {
  readonly reduce: number;
  readonly records: number;
  readonly groups: number;
}

export interface JobInside {
  /** The first, by file and position. */
  readonly splits: readonly ShownSplit[];
  /** Of the first tasks, by number. Null for one that has told nothing yet. */
  readonly maps: readonly (TaskRecording | null)[];
  readonly reduces: readonly (TaskRecording | null)[];
  readonly shuffle: ShuffleMatrix;
  /** The reduces with the most records, by number. */
  readonly loads: readonly ReduceLoad[];
  readonly largestGroups: readonly { readonly key: string; readonly size: number; readonly reduce: number }[];
}
