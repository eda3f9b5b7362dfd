import { join } from 'node:path';
import { formatAddress, type Address } from '../../../common/address.ts';
import type { Daemon, DaemonContext } from '../../../common/daemon.ts';
import type { FileSystems } from '../../../common/fs/file-systems.ts';
import { startDaemonWeb, type Beans } from '../../../common/http/daemon-web.ts';
import { RpcServer } from '../../../common/rpc/server.ts';
import { schedulerPolicy } from '../../../yarn/settings.ts';
import type { JobState } from '../../history/job-record.ts';
import { JobStore } from '../../history/job-store.ts';
import { umbilicalHandlers } from '../master/task-process.ts';
import { JobProtocol, SubmissionProtocol, TrackerProtocol, UmbilicalProtocol } from '../protocols.ts';
import { jobTrackerAddress, jobTrackerWebAddress, systemDirectory } from '../settings.ts';
import { SlotPool } from '../slot-pool.ts';
import { Teardown } from '../../../common/teardown.ts';
import { Jobs } from './jobs.ts';
import { Trackers } from './trackers.ts';

export interface JobTracker extends Daemon {
  readonly address: Address;
}

function rpcServer(context: DaemonContext, pool: SlotPool, jobs: Jobs, trackers: Trackers): RpcServer {
  return new RpcServer(context)
    .serve(TrackerProtocol, trackers)
    .serve(
      UmbilicalProtocol,
      umbilicalHandlers((id) => pool.masterOf(id)),
    )
    .serve(JobProtocol, {
      watchJob: ({ id }, call) => jobs.watch(id, call.signal),
      getJob: ({ id }) => jobs.record(id),
      killJob: ({ id }, call) => jobs.kill(id, call.user, call.signal),
      endAttempt: ({ id, attemptId, state }, call) => ({
        wasRunning: pool.masterOf(id)?.endAttempt(attemptId, state, call.user) ?? false,
      }),
    })
    .serve(SubmissionProtocol, {
      newJobId: () => ({ id: jobs.newId() }),
      listJobs: ({ includeEnded }) => jobs.list(includeEnded),
      listTrackers: () => trackers.list(),
      submitJob(job, call) {
        jobs.submit({ ...job, user: call.user });
        return {};
      },
    });
}

function beansOf(jobs: Jobs, trackers: Trackers): Beans {
  const states = jobs.list(true).map(({ state }) => state);
  const count = (state: JobState): number => states.filter((each) => each === state).length;
  return {
    'service=JobTracker,name=JobTrackerMetrics': {
      trackers: trackers.list().length,
      slots: trackers.list().reduce((sum, { slots }) => sum + slots, 0),
      jobs_preparing: count('PREP'),
      jobs_running: count('RUNNING'),
      jobs_completed: count('SUCCEEDED'),
      jobs_failed: count('FAILED'),
      jobs_killed: count('KILLED'),
    },
  };
}

/** Hadoop 1's master: every job's coordinator lives here, and TaskTrackers lend them slots. */
export function startJobTracker(context: DaemonContext, fileSystems: FileSystems): Promise<JobTracker> {
  const { conf, platform, log } = context;
  return Teardown.guard(async (teardown) => {
    const directory = conf.get(systemDirectory);
    await platform.disk.makeDirectories(directory);
    const lock = await platform.disk.lock(directory);
    teardown.add(() => lock.release());
    const store = new JobStore(join(directory, 'jobs.db'));
    teardown.add(() => store.close());

    const pool = new SlotPool(schedulerPolicy(conf).queues);
    const trackers = new Trackers(context, pool);
    teardown.add(() => trackers.stop());
    const jobs = new Jobs(context, store, pool, fileSystems);
    teardown.add(() => jobs.stop());
    jobs.resume();

    const server = rpcServer(context, pool, jobs, trackers);
    const address = await server.listen(conf.get(jobTrackerAddress).port);
    teardown.add(() => server.close());
    const beans = (): Beans => beansOf(jobs, trackers);
    const web = await startDaemonWeb(context, conf.get(jobTrackerWebAddress).port, { beans });
    teardown.add(() => web.close());
    log.info(`Listening on ${formatAddress(address)}`);
    return { address, stop: () => teardown.run() };
  });
}
