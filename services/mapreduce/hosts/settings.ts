import { availableParallelism } from 'node:os';
import type { Configuration } from '../../common/config/configuration.ts';
import {
  addressSetting,
  choiceSetting,
  durationSetting,
  integerSetting,
  listSetting,
  textSetting,
} from '../../common/config/setting.ts';
import { historyRetention } from '../../yarn/settings.ts';
import { sortMegabytes } from '../task/settings.ts';

const frameworkName = choiceSetting('mapreduce.framework.name', ['local', 'classic', 'yarn'], 'yarn');

export const jobTrackerAddress = addressSetting('mapreduce.jobtracker.address', '127.0.0.1:9001');

/** A Hadoop 1 file names no framework: it gives the JobTracker's address, or `local` in its place. */
export function frameworkOf(conf: Configuration): 'local' | 'classic' | 'yarn' {
  const tracker = conf.get(jobTrackerAddress.key)?.trim();
  if (conf.has(frameworkName) || tracker === undefined) return conf.get(frameworkName);
  return tracker === 'local' ? 'local' : 'classic';
}

export const queueName = textSetting('mapreduce.job.queuename', 'default');
export const maxTasks = integerSetting('mapreduce.jobtracker.maxtasks.perjob', 200_000);
/** Each user's `.staging` lies in his or her directory under this one; by default, in the home directory. */
export const stagingRoot = textSetting('yarn.app.mapreduce.am.staging-dir');
export const maxMasterAttempts = integerSetting('mapreduce.am.max-attempts', 2);
/** How long a client waits for a master that has gone away. */
export const masterWait = durationSetting('tusker.job.master.wait', '60s', 'ms');
/** The program that runs JavaScript on the workers of a YARN cluster. */
export const nodeCommand = textSetting('tusker.job.node.command', 'node');

const mapMemory = integerSetting('mapreduce.map.memory.mb', -1);
const reduceMemory = integerSetting('mapreduce.reduce.memory.mb', -1);
const masterMemory = integerSetting('yarn.app.mapreduce.am.resource.mb', -1);

const USUAL_TASK_MEMORY_MB = 1024;
const MASTER_MEMORY_STEP_MB = 512;
const TASKS_PER_STEP = 50_000;

/** A master remembers each task's split and counters. Unless it is told, it has room for them all. */
export function masterMemoryMb(conf: Configuration, tasks: number): number {
  const usual = MASTER_MEMORY_STEP_MB * Math.max(1, Math.ceil(tasks / TASKS_PER_STEP));
  return conf.get(masterMemory) > 0 ? conf.get(masterMemory) : usual;
}

/** One process serves maps and reduces alike. Unless it is told, it has room for a large sort buffer. */
export function taskMemoryMb(conf: Configuration): number {
  const usual = Math.max(USUAL_TASK_MEMORY_MB, 2 * conf.get(sortMegabytes) + USUAL_TASK_MEMORY_MB / 2);
  return Math.max(...[mapMemory, reduceMemory].map((each) => (conf.get(each) > 0 ? conf.get(each) : usual)));
}

export const localSlots = integerSetting('mapreduce.local.map.tasks.maximum', availableParallelism());

export const jobTrackerWebAddress = addressSetting('mapreduce.jobtracker.http.address', '0.0.0.0:50030');
export const systemDirectory = textSetting(
  'mapreduce.jobtracker.system.dir',
  '${hadoop.tmp.dir}/mapred/system',
);
export const trackerExpiry = durationSetting('mapreduce.jobtracker.expire.trackers.interval', 30_000, 'ms');
export const maxActiveJobs = integerSetting('tusker.jobtracker.max-active-jobs', 10_000);

/** Jobs that ended before this time leave the history. A negative age keeps them for ever. */
export function historyCutoff(conf: Configuration, wallTime: number): number {
  const age = conf.get(historyRetention);
  return age < 0 ? 0 : wallTime - age;
}

export const taskTrackerWebAddress = addressSetting('mapreduce.tasktracker.http.address', '0.0.0.0:50060');
export const trackerSlots = integerSetting('tusker.tasktracker.slots', availableParallelism());
export const localDirectories = listSetting('mapreduce.cluster.local.dir', '${hadoop.tmp.dir}/mapred/local');
export const taskLogDirectory = textSetting(
  'tusker.tasktracker.log.dir',
  '${hadoop.tmp.dir}/mapred/userlogs',
);
export const taskLogAge = durationSetting('mapreduce.job.userlog.retain.hours', 24, 'h');
