import { TASK_COUNTERS } from '../../../mapreduce/api/counters.ts';
import { titledCounters } from '../../../mapreduce/client/counter-block.ts';
import { hasEnded, type JobRecord, type JobSummary } from '../../../mapreduce/history/job-record.ts';
import type { Application, Compute, Job } from '../../views.ts';

export const ENDED_JOBS_SHOWN = 200;

/** The JobTracker or YARN, as the pages see either. */
export interface JobSource {
  overview(): Promise<Compute>;
  job(id: string): Promise<Job>;
  /** Those that have logs. */
  containers(id: string): Promise<string[]>;
  log(id: string, container: string): AsyncIterable<string | Uint8Array>;
  kill(id: string): Promise<void>;
  close(): Promise<void>;
}

export function applicationOfJob(job: JobSummary): Application {
  const { id, name, user, queue, state, submittedAt, finishedAt, diagnostics, tasks, progress } = job;
  return {
    ...{ id, name, user, queue, state, submittedAt, finishedAt, diagnostics },
    type: 'TUSKER',
    progress: tasks.reduce > 0 ? (progress.map + progress.reduce) / 2 : progress.map,
  };
}

export function viewOfRecord(record: JobRecord, application = applicationOfJob(record)): Job {
  const { tasks, progress, attempts, counters, inside } = record;
  return {
    ...{ application, attempts, inside },
    phases: tasks.map + tasks.reduce > 0 ? { tasks, progress } : undefined,
    counters: titledCounters(counters),
    totals: counters[TASK_COUNTERS] ?? {},
  };
}

export function inShownOrder(applications: readonly Application[]): Application[] {
  const newestFirst = applications.toSorted((a, b) => b.submittedAt - a.submittedAt);
  return [
    ...newestFirst.filter((each) => !hasEnded(each)),
    ...newestFirst.filter(hasEnded).slice(0, ENDED_JOBS_SHOWN),
  ];
}
