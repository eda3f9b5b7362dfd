import { compareNames } from '../../common/fs/path.ts';
import { TASK_COUNTERS } from '../api/counters.ts';
import type { FileSplit } from '../api/input-format.ts';
import type { JobInside, ReduceLoad, ShownSplit, ShuffleMatrix } from '../history/job-inside.ts';
import { bandSize, DETAILED_TASKS, LARGEST_GROUPS, type TaskRecording } from '../task/recording.ts';
import type { Coordinator } from './coordinator.ts';
import { statusOf, type Task } from './model.ts';

const SHOWN_SPLITS = 128;
const SHOWN_LOADS = 24;

const recordingOf = (task: Task): TaskRecording | null => statusOf(task)?.recording ?? null;

/** Only the fields that every split has: a format's own may be of any size. */
function shownSplits(maps: readonly Task[]): ShownSplit[] {
  return maps
    .map(({ split, partition }) => {
      const { path, start, length, hosts, reason } = split as FileSplit;
      return { path, start, length, hosts, reason, map: partition };
    })
    .sort((a, b) => (a.path === b.path ? a.start - b.start : compareNames(a.path ?? '', b.path ?? '')))
    .slice(0, SHOWN_SPLITS);
}

function shuffleMatrix(maps: readonly Task[], reduces: number): ShuffleMatrix {
  const [mapsPerRow, reducesPerColumn] = [bandSize(maps.length), bandSize(reduces)];
  const rows = Array.from({ length: Math.ceil(maps.length / mapsPerRow) }, () =>
    new Array<number>(Math.ceil(reduces / reducesPerColumn)).fill(0),
  );
  for (const map of maps) {
    const row = rows[Math.floor(map.partition / mapsPerRow)];
    recordingOf(map)?.sent?.forEach((bytes, column) => (row[column] += bytes));
  }
  return { mapsPerRow, reducesPerColumn, rows };
}

function loadOf(task: Task): ReduceLoad {
  const counters = statusOf(task)?.counters[TASK_COUNTERS];
  return {
    reduce: task.partition,
    records: counters?.REDUCE_INPUT_RECORDS ?? 0,
    groups: counters?.REDUCE_INPUT_GROUPS ?? 0,
  };
}

export function insideOf({ maps: { tasks: maps }, reduces: { tasks: reduces } }: Coordinator): JobInside {
  const heaviest = reduces.map(loadOf).sort((a, b) => b.records - a.records);
  const groups = reduces.flatMap((task) =>
    (recordingOf(task)?.largestGroups ?? []).map((group) => ({ ...group, reduce: task.partition })),
  );
  return {
    splits: shownSplits(maps),
    maps: maps.slice(0, DETAILED_TASKS).map(recordingOf),
    reduces: reduces.slice(0, DETAILED_TASKS).map(recordingOf),
    shuffle: shuffleMatrix(maps, reduces.length),
    loads: heaviest.slice(0, SHOWN_LOADS).sort((a, b) => a.reduce - b.reduce),
    largestGroups: groups.sort((a, b) => b.size - a.size).slice(0, LARGEST_GROUPS),
  };
}
