import {
  FILE_INPUT_COUNTERS,
  FILE_OUTPUT_COUNTERS,
  FILE_SYSTEM_COUNTERS,
  JOB_COUNTERS,
  TASK_COUNTERS,
} from '../api/counters.ts';

/** In the order in which Hadoop prints them. */
export const TASK_COUNTER_TITLES = {
  MAP_INPUT_RECORDS: 'Map input records',
  MAP_OUTPUT_RECORDS: 'Map output records',
  MAP_OUTPUT_BYTES: 'Map output bytes',
  MAP_OUTPUT_MATERIALIZED_BYTES: 'Map output materialized bytes',
  COMBINE_INPUT_RECORDS: 'Combine input records',
  COMBINE_OUTPUT_RECORDS: 'Combine output records',
  REDUCE_INPUT_GROUPS: 'Reduce input groups',
  REDUCE_SHUFFLE_BYTES: 'Reduce shuffle bytes',
  REDUCE_INPUT_RECORDS: 'Reduce input records',
  REDUCE_OUTPUT_RECORDS: 'Reduce output records',
  SPILLED_RECORDS: 'Spilled Records',
  SHUFFLED_MAPS: 'Shuffled Maps ',
  FAILED_SHUFFLE: 'Failed Shuffles',
  CPU_MILLISECONDS: 'CPU time spent (ms)',
  PHYSICAL_MEMORY_BYTES: 'Physical memory (bytes) snapshot',
};

export type TaskCounterName = keyof typeof TASK_COUNTER_TITLES;

const GROUP_TITLES = new Map([
  [FILE_SYSTEM_COUNTERS, 'File System Counters'],
  [JOB_COUNTERS, 'Job Counters '],
  [TASK_COUNTERS, 'Map-Reduce Framework'],
  [FILE_INPUT_COUNTERS, 'File Input Format Counters '],
  [FILE_OUTPUT_COUNTERS, 'File Output Format Counters '],
]);

export function groupTitle(group: string): string {
  return GROUP_TITLES.get(group) ?? group;
}

export function counterTitle(group: string, name: string): string {
  if (group === TASK_COUNTERS) return TASK_COUNTER_TITLES[name as TaskCounterName] ?? name;
  if (group === FILE_INPUT_COUNTERS && name === 'BYTES_READ') return 'Bytes Read';
  if (group === FILE_OUTPUT_COUNTERS && name === 'BYTES_WRITTEN') return 'Bytes Written';
  if (group !== FILE_SYSTEM_COUNTERS) return name;
  return name.replace(/_BYTES_(\w+)$/, (_all, verb: string) => `: Number of bytes ${verb.toLowerCase()}`);
}
