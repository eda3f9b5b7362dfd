import { Counters, JOB_COUNTERS, type CounterValues } from '../api/counters.ts';
import type { AttemptRecord } from '../history/job-record.ts';
import type { Coordinator } from './coordinator.ts';
import { isLocal, statusOf, type Attempt } from './model.ts';

/** In the order in which Hadoop prints them. */
export const JOB_COUNTER_TITLES: Readonly<Record<string, string>> = {
  NUM_FAILED_MAPS: 'Failed map tasks',
  NUM_FAILED_REDUCES: 'Failed reduce tasks',
  NUM_KILLED_MAPS: 'Killed map tasks',
  NUM_KILLED_REDUCES: 'Killed reduce tasks',
  TOTAL_LAUNCHED_MAPS: 'Launched map tasks',
  TOTAL_LAUNCHED_REDUCES: 'Launched reduce tasks',
  OTHER_LOCAL_MAPS: 'Other local map tasks',
  DATA_LOCAL_MAPS: 'Data-local map tasks',
  MILLIS_MAPS: 'Total time spent by all map tasks (ms)',
  MILLIS_REDUCES: 'Total time spent by all reduce tasks (ms)',
};

export function countersOf({ maps, reduces, attempts }: Coordinator, now: number): CounterValues {
  const counters = new Counters();
  for (const task of [...maps.tasks, ...reduces.tasks]) {
    counters.add(statusOf(task)?.counters ?? {});
  }
  for (const attempt of attempts.values()) {
    const { task, state, startedAt, finishedAt = now } = attempt;
    const tasks = task.kind === 'map' ? 'MAPS' : 'REDUCES';
    const count = (name: string, amount = 1): void => counters.get(JOB_COUNTERS, name).increment(amount);
    count(`TOTAL_LAUNCHED_${tasks}`);
    count(`MILLIS_${tasks}`, Math.round(finishedAt - startedAt));
    if (state === 'FAILED' || state === 'KILLED') count(`NUM_${state}_${tasks}`);
    if (task.kind === 'map') count(isLocal(attempt) ? 'DATA_LOCAL_MAPS' : 'OTHER_LOCAL_MAPS');
  }
  return counters.values();
}

/** `epoch` is the wall time at which the coordinator's clock read zero. */
export function attemptRecord(attempt: Attempt, epoch: number): AttemptRecord {
  const { id, task, slot, state, isSpeculative, startedAt, finishedAt, status, diagnostics } = attempt;
  return {
    id,
    kind: task.kind,
    state,
    host: slot.node.host,
    container: slot.id,
    isLocal: isLocal(attempt),
    isSpeculative,
    startedAt: Math.round(epoch + startedAt),
    finishedAt: finishedAt === undefined ? undefined : Math.round(epoch + finishedAt),
    progress: status?.progress ?? 0,
    status: status?.status ?? '',
    diagnostics,
  };
}
