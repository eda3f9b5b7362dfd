import { bindHost } from '../../../common/config/core-settings.ts';
import { messageOf } from '../../../common/errors.ts';
import type { FileSystems } from '../../../common/fs/file-systems.ts';
import type { Logger } from '../../../common/logging.ts';
import type { Handlers } from '../../../common/rpc/protocol.ts';
import { RpcServer } from '../../../common/rpc/server.ts';
import { MasterSession } from '../../../yarn/client/index.ts';
import { impossibleRequest } from '../../../yarn/scheduler/index.ts';
import type { EndState } from '../../coordinator/model.ts';
import { JobJournal, type StagedJob } from '../../history/job-journal.ts';
import type { JobRecord } from '../../history/job-record.ts';
import { fileSystemsFor } from '../job-description.ts';
import { concludeJob } from '../master/conclusion.ts';
import { JobMaster } from '../master/job-master.ts';
import { umbilicalHandlers } from '../master/task-process.ts';
import { JobProtocol, UmbilicalProtocol, unknownJob } from '../protocols.ts';
import { historyCutoff } from '../settings.ts';
import { YarnHost } from './yarn-host.ts';

export interface AppMasterOptions {
  readonly staged: StagedJob;
  readonly fileSystems: FileSystems;
  readonly log: Logger;
  /** The container's variables. */
  readonly environment: Readonly<Record<string, string | undefined>>;
}

function jobHandlers(masterOf: (id: string) => JobMaster | undefined): Handlers<typeof JobProtocol> {
  const find = (id: string): JobMaster => {
    const master = masterOf(id);
    if (!master) throw unknownJob(`Could not find job ${id}`);
    return master;
  };
  return {
    watchJob: ({ id }, call) => find(id).watch(call.signal),
    getJob: ({ id }) => find(id).record(),
    killJob: ({ id }, call) => find(id).kill(`Killed by ${call.user}.`, call.signal),
    endAttempt: ({ id, attemptId, state }, call) => ({
      wasRunning: find(id).endAttempt(attemptId, state, call.user),
    }),
  };
}

/** Rejects when YARN has replaced or killed this master. */
async function relayNews(session: MasterSession, host: YarnHost, master: JobMaster): Promise<void> {
  try {
    for await (const news of session.news()) {
      host.tell(master, news);
      const { progress, tasks } = master.update();
      session.progress = tasks.reduce > 0 ? (progress.map + progress.reduce) / 2 : progress.map;
    }
  } catch (error) {
    if (!impossibleRequest.is(error)) throw error;
    master.step({ type: 'stop', state: 'FAILED', reason: messageOf(error) });
  }
}

/** Runs one job on YARN, through the stock protocols alone. If it rejects, YARN may start another master. */
export async function runAppMaster(options: AppMasterOptions): Promise<void> {
  const { staged, log, environment } = options;
  const { job } = staged;
  const fileSystems = fileSystemsFor(job, options.fileSystems);
  const { platform } = fileSystems.context;
  const nodeHost = environment.NM_HOST ?? '';
  const conf = fileSystems.context.conf.with({ [bindHost.key]: nodeHost });
  const session = await MasterSession.open({ conf, platform, environment });
  const run = session.attempt;
  const journal = await JobJournal.open(fileSystems, job.user, job.id);

  const server = new RpcServer({ conf, platform, log });
  const umbilical = { host: nodeHost, port: (await server.listen(0)).port };
  const decide = (record: JobRecord): Promise<void> => journal.decide(run, record);
  const host = new YarnHost({ ...staged, conf, clock: platform.clock, session, umbilical, decide });
  const master = new JobMaster(job, host, { fileSystems, log, run });
  const masterOf = (id: string): JobMaster | undefined => (id === job.id ? master : undefined);
  server.serve(UmbilicalProtocol, umbilicalHandlers(masterOf)).serve(JobProtocol, jobHandlers(masterOf));

  async function runToHistory(): Promise<JobRecord> {
    const decided = await journal.takeOver(run);
    const archived = decided && (await journal.history());
    if (archived) return archived;
    const record = await (decided ? concludeJob(decided, fileSystems, log) : master.run());
    await journal.archive(record);
    return record;
  }

  try {
    log.info(`Master ${run} of ${job.id}: ${job.splits.length} maps, ${job.reduces} reduces`);
    await session.register({ host: nodeHost, rpcPort: umbilical.port, trackingUrl: '' });
    const ending = runToHistory();
    const record = await Promise.race([ending, relayNews(session, host, master).then(() => ending)]);
    await session.finish(record.state as EndState, record.diagnostics);
    // Until YARN knows the result it may start another master, which needs these files.
    await journal.removeStaging();
    master.publish(record);
    await journal.dropHistoryBefore(historyCutoff(conf, platform.clock.wallTime()));
  } finally {
    master.abandon();
    session.close();
    await server.close();
  }
}
