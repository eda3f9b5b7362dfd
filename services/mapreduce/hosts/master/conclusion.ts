import { messageOf } from '../../../common/errors.ts';
import type { FileSystems } from '../../../common/fs/file-systems.ts';
import type { Logger } from '../../../common/logging.ts';
import { sleep } from '../../../common/platform/clock.ts';
import type { Outcome } from '../../coordinator/model.ts';
import type { JobRecord } from '../../history/job-record.ts';
import { abortJob, commitJob } from '../../task/committer.ts';
import type { JobDescription } from '../job-description.ts';

const COMMIT_TRIES = 3;
const COMMIT_PAUSE_MS = 500;

/** A commit that threw may still have happened. It is repeatable, so trying again is how to find out. */
async function commit(fileSystems: FileSystems): Promise<void> {
  const { conf, platform } = fileSystems.context;
  for (let tries = 1; ; tries++) {
    try {
      return await commitJob({ conf, fileSystems });
    } catch (error) {
      if (tries === COMMIT_TRIES) throw error;
      await sleep(platform.clock, COMMIT_PAUSE_MS);
    }
  }
}

/** Publishes or discards a job's output, as was decided. A master that takes over may run it again. */
export async function concludeJob(
  decided: JobRecord,
  fileSystems: FileSystems,
  log: Logger,
): Promise<JobRecord> {
  const { conf, platform } = fileSystems.context;
  let record = decided;
  if (decided.state === 'SUCCEEDED') {
    try {
      await commit(fileSystems);
      record = { ...decided, progress: { map: 1, reduce: decided.tasks.reduce > 0 ? 1 : 0 } };
    } catch (error) {
      record = { ...decided, state: 'FAILED', diagnostics: `Job commit failed: ${messageOf(error)}` };
    }
  }
  if (record.state !== 'SUCCEEDED') {
    await abortJob({ conf, fileSystems }).catch((error: unknown) =>
      log.warn(`Cannot remove the unfinished output of ${record.id}`, error),
    );
  }
  log.info(`${record.id} ${record.state}`);
  return { ...record, finishedAt: platform.clock.wallTime() };
}

/** The record of a job that no master saw to its end. */
export function unfinishedRecord(job: JobDescription, outcome: Outcome): JobRecord {
  const { id, name, user, queue, submittedAt, splits, reduces } = job;
  return {
    ...{ id, name, user, queue, submittedAt, ...outcome },
    tasks: { map: splits.length, reduce: reduces },
    progress: { map: 0, reduce: 0 },
    failures: [],
    counters: {},
    attempts: [],
  };
}
