import { connectTimeout } from '../../common/config/core-settings.ts';
import { connectFailed, timedOut } from '../../common/errors.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import type { Proxy } from '../../common/rpc/protocol.ts';
import { RpcClient } from '../../common/rpc/client.ts';
import { YarnClient } from '../../yarn/client/index.ts';
import { applicationNotFound, isOver, type ApplicationReport } from '../../yarn/protocol/index.ts';
import { JobJournal } from '../history/job-journal.ts';
import {
  summaryOf,
  type AttemptRecord,
  type JobRecord,
  type JobSummary,
  type JobUpdate,
} from '../history/job-record.ts';
import { applicationIdOf, jobIdOf } from '../hosts/appmaster/launch-context.ts';
import type { JobDescription } from '../hosts/job-description.ts';
import { JobProtocol, unknownJob } from '../hosts/protocols.ts';
import type { ClusterFramework } from './framework.ts';
import { finalRecord, outlineOf } from './yarn-records.ts';
import { APPLICATION_TAG, APPLICATION_TYPE, submitToYarn } from './yarn-submission.ts';

/** A master that is silent for this long may have been replaced, which the ResourceManager will know. */
const MASTER_TIMEOUT_MS = 5000;

type Ask<T> = (master: Proxy<typeof JobProtocol>, options: { timeoutMs: number }) => Promise<T>;

/**
 * Jobs on YARN, Tusker's or Apache's. A running job is asked about at its master, and a finished one in its
 * user's history. Where neither answers, as from outside the workers' network, the ResourceManager's outline serves.
 */
export class YarnFramework implements ClusterFramework {
  readonly readsClientFiles = false;
  private readonly yarn: YarnClient;
  private readonly masters = new Map<string, RpcClient>();
  private readonly states = new Map<string, ApplicationReport['state']>();

  constructor(private readonly fileSystems: FileSystems) {
    this.yarn = new YarnClient(fileSystems.context);
  }

  async newJobId(): Promise<string> {
    return jobIdOf((await this.yarn.rpc.getNewApplication({})).id);
  }

  submit(job: JobDescription): Promise<void> {
    return submitToYarn(job, this.yarn, this.fileSystems);
  }

  describe(id: string): string {
    return `Submitted application ${applicationIdOf(id)}`;
  }

  async watch(id: string): Promise<JobUpdate> {
    const ask: Ask<JobUpdate> = (master, options) => master.watchJob({ id }, options);
    const update = await this.askMaster(id, ask);
    if (update) return update;
    const report = await this.yarn.nextReport(applicationIdOf(id), this.states.get(id) ?? 'NEW');
    this.states.set(id, report.state);
    return this.resolve(report, ask);
  }

  async record(id: string): Promise<JobRecord> {
    const report = await this.report(id);
    if (report) return this.resolve(report, (master, options) => master.getJob({ id }, options));
    // The ResourceManager forgets old applications sooner than history does.
    const { fileSystems } = this;
    const archived = await (await JobJournal.open(fileSystems, fileSystems.context.user, id)).history();
    if (!archived) throw unknownJob(`Could not find job ${id}`);
    return archived;
  }

  /** The master does it best, since it removes the job's files. */
  async kill(id: string): Promise<JobUpdate> {
    const report = await this.report(id);
    if (report && !isOver(report.state)) {
      this.connect(report);
      const update = await this.askMaster(id, (master, options) => master.killJob({ id }, options));
      if (update) return update;
      await this.yarn.kill(report.id, `Killed by ${this.fileSystems.context.user}.`);
    }
    return this.record(id);
  }

  async list(includeEnded: boolean): Promise<JobSummary[]> {
    const { reports } = await this.yarn.rpc.getApplications({ types: [APPLICATION_TYPE] });
    return reports
      .filter(({ state }) => includeEnded || !isOver(state))
      .sort((a, b) => a.startTime - b.startTime)
      .map((report) => summaryOf(outlineOf(report)));
  }

  async *logs({ id, user }: JobRecord, { container }: AttemptRecord): AsyncIterable<string | Uint8Array> {
    const { containerLogs } = await import('./yarn-logs.ts');
    yield* containerLogs({ id: applicationIdOf(id), user }, container, this.yarn, this.fileSystems);
  }

  close(): Promise<void> {
    for (const client of [this.yarn, ...this.masters.values()]) client.close();
    return Promise.resolve();
  }

  private report(id: string): Promise<ApplicationReport | undefined> {
    return this.yarn.report(applicationIdOf(id)).catch((error: unknown) => {
      if (!applicationNotFound.is(error)) throw error;
      return undefined;
    });
  }

  private async resolve<T>(report: ApplicationReport, ask: Ask<T>): Promise<T | JobRecord> {
    if (isOver(report.state)) return finalRecord(report, this.fileSystems);
    this.connect(report);
    return (await this.askMaster(jobIdOf(report.id), ask)) ?? outlineOf(report);
  }

  private connect({ id, state, tags, host, rpcPort: port }: ApplicationReport): void {
    if (state !== 'RUNNING' || port <= 0 || !tags.includes(APPLICATION_TAG)) return;
    if (this.masters.has(jobIdOf(id))) return;
    const { context } = this.fileSystems;
    const conf = context.conf.with({ [connectTimeout.key]: MASTER_TIMEOUT_MS });
    this.masters.set(jobIdOf(id), new RpcClient({ ...context, conf, address: { host, port } }));
  }

  private async askMaster<T>(id: string, ask: Ask<T>): Promise<T | undefined> {
    const client = this.masters.get(id);
    try {
      return client && (await ask(client.proxy(JobProtocol), { timeoutMs: MASTER_TIMEOUT_MS }));
    } catch (error) {
      if (![connectFailed, timedOut, unknownJob].some((kind) => kind.is(error))) throw error;
      client?.close();
      this.masters.delete(id);
      return undefined;
    }
  }
}
