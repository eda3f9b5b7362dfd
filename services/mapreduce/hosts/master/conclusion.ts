import { connectFailed, errorKind, messageOf, timedOut, toError } from '../../../common/errors.ts';
import type { FileSystems } from '../../../common/fs/file-systems.ts';
import type { Logger } from '../../../common/logging.ts';
import { sleep } from '../../../common/platform/clock.ts';
import type { JobContext } from '../../api/context.ts';
import type { Outcome } from '../../coordinator/model.ts';
import type { JobRecord } from '../../history/job-record.ts';
import { abortJob, commitJob } from '../../task/committer.ts';
import type { JobDescription } from '../job-description.ts';

const COMMIT_TRIES = 3;
const COMMIT_PAUSE_MS = 500;

const safeMode = errorKind('org.apache.hadoop.hdfs.server.namenode.SafeModeException');
const isOutage = (error: unknown): boolean =>
  [connectFailed, timedOut, safeMode].some((kind) => kind.is(error));

/** A step that got no answer may still have happened, so nothing can be said of the job until one comes. */
async function despiteOutages(
  context: JobContext,
  step: (context: JobContext) => Promise<void>,
): Promise<void> {
  for (;;) {
    try {
      return await step(context);
    } catch (error) {
      if (!isOutage(error)) throw error;
      await sleep(context.fileSystems.context.platform.clock, COMMIT_PAUSE_MS);
    }
  }
}

/** A commit is repeatable, and an earlier master may be repeating it at the same time. */
async function commit(context: JobContext): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return await despiteOutages(context, commitJob);
    } catch (error) {
      if (tries === COMMIT_TRIES) {
        // After an abort nobody can publish, so a last commit only tells whether somebody has.
        await Promise.allSettled([despiteOutages(context, abortJob)]);
        return despiteOutages(context, commitJob).catch(() => Promise.reject(toError(error)));
      }
      await sleep(context.fileSystems.context.platform.clock, COMMIT_PAUSE_MS);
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
      await commit({ conf, fileSystems });
      record = { ...decided, progress: { map: 1, reduce: decided.tasks.reduce > 0 ? 1 : 0 } };
    } catch (error) {
      record = { ...decided, state: 'FAILED', diagnostics: `Job commit failed: ${messageOf(error)}` };
    }
  } else {
    await despiteOutages({ conf, fileSystems }, abortJob).catch((error: unknown) =>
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
