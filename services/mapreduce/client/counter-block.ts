import { compareNames } from '../../common/fs/path.ts';
import { FILE_SYSTEM_COUNTERS, JOB_COUNTERS, TASK_COUNTERS, type CounterValues } from '../api/counters.ts';
import { JOB_COUNTER_TITLES } from '../coordinator/records.ts';
import { counterTitle, groupTitle, TASK_COUNTER_TITLES } from '../task/counter-names.ts';

const FIRST_GROUPS = [FILE_SYSTEM_COUNTERS, JOB_COUNTERS, TASK_COUNTERS];
const FIRST_NAMES = new Map([
  [JOB_COUNTERS, Object.keys(JOB_COUNTER_TITLES)],
  [TASK_COUNTERS, Object.keys(TASK_COUNTER_TITLES)],
]);

/** Those in `first` in its order, and then the rest by name. */
function ordered(names: readonly string[], first: readonly string[] = []): string[] {
  const rest = names.filter((name) => !first.includes(name)).sort(compareNames);
  return [...first.filter((name) => names.includes(name)), ...rest];
}

function titleOf(group: string, name: string): string {
  const title = group === JOB_COUNTERS && JOB_COUNTER_TITLES[name];
  return title || counterTitle(group, name);
}

export interface CounterGroup {
  readonly title: string;
  readonly counters: readonly (readonly [title: string, value: number])[];
}

/** In Hadoop's order and words. */
export function titledCounters(counters: CounterValues): CounterGroup[] {
  return ordered(Object.keys(counters), FIRST_GROUPS).map((group) => ({
    title: groupTitle(group),
    counters: ordered(Object.keys(counters[group]), FIRST_NAMES.get(group)).map((name) => [
      titleOf(group, name),
      counters[group][name],
    ]),
  }));
}

/** As Hadoop's client prints it. */
export function counterBlock(values: CounterValues): string {
  const groups = titledCounters(values);
  const lines = groups.flatMap(({ title, counters }) => [
    `\t${title}`,
    ...counters.map(([name, value]) => `\t\t${name}=${value}`),
  ]);
  return [`Counters: ${lines.length - groups.length}`, ...lines].join('\n');
}

/** Finds a counter by its names or by its printed titles. Undefined if the job has none such. */
export function findCounter(counters: CounterValues, group: string, name: string): number | undefined {
  const [key = '', values = {}] =
    Object.entries(counters).find(([each]) => [each, groupTitle(each).trim()].includes(group.trim())) ?? [];
  const isWanted = (each: string): boolean => [each, titleOf(key, each).trim()].includes(name.trim());
  return Object.entries(values).find(([each]) => isWanted(each))?.[1];
}
