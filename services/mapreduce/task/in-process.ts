import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { silentLogger } from '../../common/logging.ts';
import type { JobContext } from '../api/context.ts';
import { Counters, type CounterValues } from '../api/counters.ts';
import type { Job } from '../api/job.ts';
import { jobId } from '../api/settings.ts';
import { shuffleListener } from '../shuffle/server.ts';
import { abortJob, commitJob, setupJob } from './committer.ts';
import { planJob } from './plan-job.ts';
import { runTask } from './run-task.ts';
import type { MapCompletion, TaskSpec, Umbilical } from './umbilical.ts';

const JOB_NUMBER = 'test_0001';
const LOOPBACK = '127.0.0.1';

/** Runs each task once, in turn, in this process, where a test or a debugger can see into it. */
export async function runInProcess(
  job: Job,
  given: JobContext,
  workDirectory: string,
): Promise<CounterValues> {
  const { conf, splits, reduces } = await planJob(job, given);
  const context = { conf: conf.set(jobId, `job_${JOB_NUMBER}`), fileSystems: given.fileSystems };
  const served = { key: randomBytes(16), outputRoot: join(workDirectory, '.output') };
  const server = createServer(shuffleListener({ log: silentLogger, findJob: () => served }));
  await once(server.listen(0, LOOPBACK), 'listening');
  const shuffle = { host: LOOPBACK, port: (server.address() as AddressInfo).port };

  const completions: MapCompletion[] = [];
  const umbilical: Umbilical = {
    report: () => undefined,
    mapCompletions: (from) => (from === 0 ? Promise.resolve(completions) : new Promise(() => undefined)),
    reportFetchFailure: (_attemptId, reason) => Promise.reject(new Error(reason)),
    canCommit: () => Promise.resolve(true),
  };
  const counters = new Counters();
  async function run(task: Pick<TaskSpec, 'kind' | 'partition' | 'split'>): Promise<string> {
    const attemptId = `attempt_${JOB_NUMBER}_${task.kind[0]}_${String(task.partition).padStart(6, '0')}_0`;
    const spec = { ...task, attemptId, maps: splits.length };
    const { key: shuffleKey, outputRoot } = served;
    const status = await runTask({ ...context, spec, job, umbilical, workDirectory, outputRoot, shuffleKey });
    counters.add(status.counters);
    return attemptId;
  }

  try {
    await setupJob(context);
    for (const [map, split] of splits.entries()) {
      completions.push({ map, shuffle, attemptId: await run({ kind: 'map', partition: map, split }) });
    }
    for (let partition = 0; partition < reduces; partition++) await run({ kind: 'reduce', partition });
    await commitJob(context);
    return counters.values();
  } catch (error) {
    await abortJob(context);
    throw error;
  } finally {
    server.close();
  }
}
