import { errorKind } from '../../common/errors.ts';

/** Values by group, then by name, as they travel and are stored. */
export type CounterValues = Record<string, Record<string, number>>;

/** The limits leave out the framework's own groups, so that all of their room is the user's. */
const FRAMEWORK_GROUP = /^org\.apache\.hadoop\.mapreduce\./;

export const TASK_COUNTERS = 'org.apache.hadoop.mapreduce.TaskCounter';
export const JOB_COUNTERS = 'org.apache.hadoop.mapreduce.JobCounter';
export const FILE_SYSTEM_COUNTERS = 'org.apache.hadoop.mapreduce.FileSystemCounter';
export const FILE_INPUT_COUNTERS = 'org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter';
export const FILE_OUTPUT_COUNTERS = 'org.apache.hadoop.mapreduce.lib.output.FileOutputFormatCounter';

const MAX_NAME_LENGTH = 64;
const MAX_GROUP_NAME_LENGTH = 128;

export const limitExceeded = errorKind('org.apache.hadoop.mapreduce.counters.LimitExceededException');

/** The group and name under which a file system's traffic is counted, such as `HDFS_BYTES_READ`. */
export function fileSystemCounter(uri: string, what: 'BYTES_READ' | 'BYTES_WRITTEN'): [string, string] {
  return [FILE_SYSTEM_COUNTERS, `${uri.split(':')[0].toUpperCase()}_${what}`];
}

export interface CounterLimits {
  readonly counters: number;
  readonly groups: number;
}

function whole(amount: number): number {
  if (Number.isInteger(amount)) return amount;
  throw new TypeError(`A counter counts whole numbers, not ${amount}`);
}

export class Counter {
  value = 0;

  increment(amount = 1): void {
    this.value += whole(amount);
  }

  /** For this task. The job's value is the sum over its tasks. */
  setValue(value: number): void {
    this.value = whole(value);
  }
}

export class Counters {
  private readonly groups = new Map<string, Map<string, Counter>>();
  private readonly used = { counters: 0, groups: 0 };

  constructor(private readonly limits: CounterLimits = { counters: Infinity, groups: Infinity }) {}

  /** Makes the counter if it is new. Long names are cut, as in Hadoop. */
  get(group: string, name: string): Counter {
    return (
      this.groups.get(group)?.get(name) ??
      this.create(String(group).slice(0, MAX_GROUP_NAME_LENGTH), String(name).slice(0, MAX_NAME_LENGTH))
    );
  }

  add(values: CounterValues): this {
    for (const [group, counters] of Object.entries(values)) {
      for (const [name, value] of Object.entries(counters)) this.get(group, name).value += value;
    }
    return this;
  }

  values(): CounterValues {
    const valuesOf = (group: Map<string, Counter>): Record<string, number> =>
      Object.fromEntries([...group].map(([name, { value }]) => [name, value]));
    return Object.fromEntries([...this.groups].map(([name, group]) => [name, valuesOf(group)]));
  }

  private create(groupName: string, name: string): Counter {
    const group = this.groups.get(groupName) ?? new Map<string, Counter>();
    const known = group.get(name);
    if (known) return known;
    if (!FRAMEWORK_GROUP.test(groupName)) this.makeRoom(groupName, name);
    const counter = new Counter();
    this.groups.set(groupName, group.set(name, counter));
    return counter;
  }

  private makeRoom(groupName: string, name: string): void {
    const isNewGroup = !this.groups.has(groupName);
    if (isNewGroup && this.used.groups >= this.limits.groups) {
      throw limitExceeded(
        `Too many counter groups: "${groupName}" is past the ${this.limits.groups} of mapreduce.job.counters.groups.max`,
      );
    }
    if (this.used.counters >= this.limits.counters) {
      throw limitExceeded(
        `Too many counters: "${name}" is past the ${this.limits.counters} of mapreduce.job.counters.max`,
      );
    }
    if (isNewGroup) this.used.groups++;
    this.used.counters++;
  }
}
