import type { Configuration } from '../../common/config/configuration.ts';
import {
  booleanSetting,
  durationSetting,
  integerSetting,
  numberSetting,
} from '../../common/config/setting.ts';

const maxMapAttempts = integerSetting('mapreduce.map.maxattempts', 4);
const maxReduceAttempts = integerSetting('mapreduce.reduce.maxattempts', 4);
const speculateMaps = booleanSetting('mapreduce.map.speculative', true);
const speculateReduces = booleanSetting('mapreduce.reduce.speculative', true);
const speculationDelay = durationSetting('tusker.speculation.delay', '10s', 'ms');
const taskTimeout = durationSetting('mapreduce.task.timeout', 600_000, 'ms');
const slowStart = numberSetting('mapreduce.job.reduce.slowstart.completedmaps', 0.05);
const maxFailuresPerNode = integerSetting('mapreduce.job.maxtaskfailures.per.tracker', 3);
const maxFetchFailures = integerSetting('mapreduce.reduce.shuffle.max-fetch-failures-notifications', 3);
const patience = durationSetting('mapreduce.job.reducer.unconditional-preempt.delay.sec', 3, 's');

export interface Policy {
  readonly maxAttempts: { readonly map: number; readonly reduce: number };
  readonly speculate: { readonly map: boolean; readonly reduce: boolean };
  /** No attempt younger than this is given a rival. */
  readonly speculationDelayMs: number;
  /** Zero for none. */
  readonly taskTimeoutMs: number;
  /** The share of the maps that must be done before a reduce starts. */
  readonly slowStart: number;
  readonly maxFailuresPerNode: number;
  readonly maxFetchFailures: number;
  /** How long the job stands still before it takes any node, and a waiting reduce's slot. */
  readonly patienceMs: number;
}

export function policyOf(conf: Configuration): Policy {
  return {
    maxAttempts: { map: conf.get(maxMapAttempts), reduce: conf.get(maxReduceAttempts) },
    speculate: { map: conf.get(speculateMaps), reduce: conf.get(speculateReduces) },
    speculationDelayMs: conf.get(speculationDelay),
    taskTimeoutMs: conf.get(taskTimeout),
    slowStart: Math.min(1, conf.get(slowStart)),
    maxFailuresPerNode: conf.get(maxFailuresPerNode),
    maxFetchFailures: conf.get(maxFetchFailures),
    patienceMs: conf.get(patience),
  };
}
