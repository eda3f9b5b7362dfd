import { join } from 'node:path';
import { formatAddress, type Address } from '../../../common/address.ts';
import { nodeName } from '../../../common/config/core-settings.ts';
import type { Daemon, DaemonContext } from '../../../common/daemon.ts';
import type { FileSystems } from '../../../common/fs/file-systems.ts';
import { statusPage, type Status } from '../../../common/http/status-page.ts';
import { startWebServer } from '../../../common/http/web-server.ts';
import { RpcServer } from '../../../common/rpc/server.ts';
import { schedulerPolicy } from '../../../yarn/settings.ts';
import { JobStore } from '../../history/job-store.ts';
import { umbilicalHandlers } from '../master/task-process.ts';
import { JobProtocol, SubmissionProtocol, TrackerProtocol, UmbilicalProtocol } from '../protocols.ts';
import { jobTrackerAddress, jobTrackerWebAddress, systemDirectory } from '../settings.ts';
import { SlotPool } from '../slot-pool.ts';
import { Teardown } from '../teardown.ts';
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

function status(host: string, address: Address, jobs: Jobs, trackers: Trackers): Status {
  const percent = (fraction: number): string => `${Math.floor(fraction * 100)}%`;
  return {
    title: `JobTracker on ${host}`,
    facts: { 'RPC address': formatAddress(address) },
    tables: {
      TaskTrackers: trackers.list().map(({ host, slots }) => ({ Node: host, Slots: slots })),
      Jobs: jobs
        .list(true)
        .reverse()
        .map(({ id, name, user, state, progress }) => ({
          ...{ Job: id, Name: name, User: user, State: state },
          ...{ Map: percent(progress.map), Reduce: percent(progress.reduce) },
        })),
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
    const page = statusPage(() => status(conf.get(nodeName), address, jobs, trackers));
    const web = await startWebServer(context, conf.get(jobTrackerWebAddress).port, page);
    teardown.add(() => web.close());
    log.info(`Listening on ${formatAddress(address)}`);
    return { address, stop: () => teardown.run() };
  });
}
