import { JVM_FLAGS } from './java.ts';

const CONTAINER_MB = 1536;
const JAVA_OPTIONS = [...JVM_FLAGS, '-Xms1200m', '-Xmx1200m'].join(' ');

/** Its clients and masters would otherwise sleep for seconds between steps. */
export const QUICK_POLLING = {
  'mapreduce.client.completion.pollinterval': 50,
  'mapreduce.client.progressmonitor.pollinterval': 100,
};

/** What an administrator would set for a machine of two cores. */
export const TUNING = {
  ...QUICK_POLLING,
  'yarn.resourcemanager.nodemanagers.heartbeat-interval-ms': 100,
  'yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms': 100,
  'ipc.client.connect.retry.interval': 100,
  'ipc.client.connect.max.retries': 600,
  'dfs.namenode.safemode.extension': 0,
  'io.file.buffer.size': 128 * 1024,

  // A job's master and three tasks, so that both cores work while a JVM starts.
  'yarn.nodemanager.resource.memory-mb': 2 * CONTAINER_MB,
  'yarn.scheduler.minimum-allocation-mb': CONTAINER_MB,
  'yarn.app.mapreduce.am.resource.mb': CONTAINER_MB,
  'yarn.app.mapreduce.am.command-opts': JAVA_OPTIONS,
  'mapreduce.map.memory.mb': CONTAINER_MB,
  'mapreduce.reduce.memory.mb': CONTAINER_MB,
  'mapreduce.map.java.opts': JAVA_OPTIONS,
  'mapreduce.reduce.java.opts': JAVA_OPTIONS,

  // A small job runs inside its master, and no slot goes to a waiting reduce or to a second attempt.
  'mapreduce.job.ubertask.enable': true,
  'mapreduce.job.reduce.slowstart.completedmaps': 1,
  'mapreduce.map.speculative': false,
  'mapreduce.reduce.speculative': false,

  // A block's output is seldom spilled twice.
  'mapreduce.task.io.sort.mb': 512,
  'mapreduce.task.io.sort.factor': 100,
  'mapreduce.reduce.input.buffer.percent': 0.7,
};
