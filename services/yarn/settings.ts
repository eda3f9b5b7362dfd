import { availableParallelism, totalmem } from 'node:os';
import { parseAddress, type Address } from '../common/address.ts';
import type { Configuration } from '../common/config/configuration.ts';
import {
  addressSetting,
  booleanSetting,
  durationSetting,
  integerSetting,
  listSetting,
  numberSetting,
  sizeSetting,
  textSetting,
  type Setting,
} from '../common/config/setting.ts';
import type { Resource } from './scheduler/resource.ts';
import type { SchedulerPolicy } from './scheduler/scheduler.ts';

const HOSTNAME = '${yarn.resourcemanager.hostname}';

function resourceManagerPort(key: string, port: number): Setting<Address> {
  // The reference is still there only when nobody has set the host name.
  const parse = (text: string): Address => parseAddress(text.replace(HOSTNAME, '127.0.0.1'));
  return { key: `yarn.resourcemanager.${key}`, fallback: `${HOSTNAME}:${port}`, parse };
}

export const resourceManagerAddress = resourceManagerPort('address', 8032);
export const schedulerAddress = resourceManagerPort('scheduler.address', 8030);
export const resourceTrackerAddress = resourceManagerPort('resource-tracker.address', 8031);
export const resourceManagerWebAddress = resourceManagerPort('webapp.address', 8088);
export const resourceManagerWait = durationSetting('yarn.resourcemanager.connect.max-wait.ms', 60_000, 'ms');

export const stateDirectory = textSetting(
  'tusker.resourcemanager.state.dir',
  '${hadoop.tmp.dir}/yarn/resourcemanager',
);
export const maxAttempts = integerSetting('yarn.resourcemanager.am.max-attempts', 2);
export const maxActiveApplications = integerSetting('yarn.scheduler.capacity.maximum-applications', 10_000);
export const maxCompletedApplications = integerSetting(
  'yarn.resourcemanager.max-completed-applications',
  1000,
);
export const nodeExpiry = durationSetting('yarn.nm.liveness-monitor.expiry-interval-ms', 30_000, 'ms');
export const masterExpiry = durationSetting('yarn.am.liveness-monitor.expiry-interval-ms', 60_000, 'ms');
export const launchExpiry = durationSetting(
  'yarn.resourcemanager.rm.container-allocation.expiry-interval-ms',
  600_000,
  'ms',
);

const queueNames = listSetting('yarn.scheduler.capacity.root.queues', 'default');
const masterShare = numberSetting('yarn.scheduler.capacity.maximum-am-resource-percent', 0.5);
const minimumMemory = integerSetting('yarn.scheduler.minimum-allocation-mb', 128);
const maximumMemory = integerSetting('yarn.scheduler.maximum-allocation-mb', 2 ** 20);
const maximumVcores = integerSetting('yarn.scheduler.maximum-allocation-vcores', 1024);

export function schedulerPolicy(conf: Configuration): SchedulerPolicy {
  const names = conf.get(queueNames);
  const fraction = (queue: string, key: string, percent: number): number =>
    conf.get(numberSetting(`yarn.scheduler.capacity.root.${queue}.${key}`, percent)) / 100;
  return {
    queues: names.map((name) => {
      const limit = fraction(name, 'maximum-capacity', 100);
      return { name, share: fraction(name, 'capacity', 100 / names.length), limit: limit < 0 ? 1 : limit };
    }),
    masterShare: conf.get(masterShare),
    memoryStepMb: Math.max(1, conf.get(minimumMemory)),
    maximum: { memoryMb: conf.get(maximumMemory), vcores: conf.get(maximumVcores) },
  };
}

export const nodeManagerAddress = addressSetting('yarn.nodemanager.address', '127.0.0.1:0');
export const nodeManagerWebAddress = addressSetting('yarn.nodemanager.webapp.address', '127.0.0.1:8042');
export const localDirectories = listSetting('yarn.nodemanager.local-dirs', '${hadoop.tmp.dir}/yarn/local');
export const logDirectories = listSetting('yarn.nodemanager.log-dirs', '${hadoop.tmp.dir}/yarn/logs');
export const inheritedVariables = listSetting(
  'yarn.nodemanager.env-whitelist',
  'JAVA_HOME,HADOOP_CONF_DIR,HADOOP_HOME,PATH,LANG,TZ',
);
export const remoteLogDirectory = textSetting('yarn.nodemanager.remote-app-log-dir', '/tmp/logs');
export const logRetention = durationSetting('yarn.log-aggregation.retain-seconds', '7d', 's');

const nodeMemory = integerSetting('yarn.nodemanager.resource.memory-mb', -1);
const nodeVcores = integerSetting('yarn.nodemanager.resource.cpu-vcores', -1);

/** Unless it is told, a worker offers 3/8 of the machine's memory: two of them leave a quarter for the rest. */
export function nodeCapacity(conf: Configuration): Resource {
  const [memoryMb, vcores] = [conf.get(nodeMemory), conf.get(nodeVcores)];
  const gigabytes = Math.round(((totalmem() / 2 ** 30) * 3) / 8);
  return {
    memoryMb: memoryMb > 0 ? memoryMb : Math.max(3, gigabytes) * 1024,
    vcores: vcores > 0 ? vcores : Math.max(4, availableParallelism()),
  };
}

export const killDelay = durationSetting('yarn.nodemanager.sleep-delay-before-sigkill.ms', 250, 'ms');
export const checkMemory = booleanSetting('yarn.nodemanager.pmem-check-enabled', true);
export const monitorInterval = durationSetting('yarn.nodemanager.container-monitor.interval-ms', 1000, 'ms');
export const maxLogDirectoryBytes = sizeSetting(
  'yarn.nodemanager.container-log-monitor.dir-size-limit-bytes',
  '256m',
);
export const minFreeDiskMb = integerSetting(
  'yarn.nodemanager.disk-health-checker.min-free-space-per-disk-mb',
);
export const maxOutputBytes = sizeSetting('tusker.container.output.limit', '16m');
export const maxUnpackedBytes = sizeSetting('tusker.container.archive.max-bytes', '16g');
export const maxUnpackedEntries = integerSetting('tusker.container.archive.max-entries', 500_000);

export const historyAddress = addressSetting('mapreduce.jobhistory.address', '127.0.0.1:10020');
export const historyDirectory = textSetting(
  'mapreduce.jobhistory.intermediate-done-dir',
  '/tmp/hadoop-yarn/staging/history/done_intermediate',
);
export const historyRetention = durationSetting('mapreduce.jobhistory.max-age-ms', '7d', 'ms');

export const shufflePort = integerSetting('mapreduce.shuffle.port', 13562);
