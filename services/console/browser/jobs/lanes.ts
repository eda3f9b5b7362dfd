import type { AttemptRecord } from '../../../mapreduce/history/job-record.ts';

/** Each host's attempts, in as few lanes as keep them from overlapping. */
export function lanesByHost(attempts: readonly AttemptRecord[]): Map<string, AttemptRecord[][]> {
  const hosts = new Map<string, AttemptRecord[][]>();
  for (const attempt of attempts.toSorted((a, b) => a.startedAt - b.startedAt)) {
    const lanes = hosts.get(attempt.host) ?? [];
    const free = lanes.find((lane) => (lane[lane.length - 1].finishedAt ?? Infinity) <= attempt.startedAt);
    if (free) free.push(attempt);
    else lanes.push([attempt]);
    hosts.set(attempt.host, lanes);
  }
  return hosts;
}
