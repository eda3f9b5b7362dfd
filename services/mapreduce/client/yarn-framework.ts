import { formatAddress } from '../../common/address.ts';
import { ioError } from '../../common/errors.ts';
import type { FileSystemContext, FileSystems } from '../../common/fs/file-systems.ts';
import { YarnClient } from '../../yarn/client/index.ts';
import { applicationOf, isOver, jobOf, type ApplicationReport } from '../../yarn/protocol/index.ts';
import { JobJournal } from '../history/job-journal.ts';
import {
  summaryOf,
  type AttemptRecord,
  type JobRecord,
  type JobSummary,
  type JobUpdate,
} from '../history/job-record.ts';
import type { JobDescription } from '../hosts/job-description.ts';
import { JobProtocol, unknownJob, type AttemptEnding } from '../hosts/protocols.ts';
import type { ClusterFramework } from './framework.ts';
import { askOnce, MasterLine, type Ask } from './master-line.ts';
import { APPLICATION_TYPE, finalRecord, isTuskerJob, masterOf, outlineOf } from './yarn-records.ts';
import { submitToYarn } from './yarn-submission.ts';

/** How long a Java job's master gets to tidy up before YARN kills it. */
const JAVA_KILL_MS = 10_000;

interface Watch {
  state: ApplicationReport['state'];
  master?: MasterLine<typeof JobProtocol>;
  isDialling: boolean;
}

/**
 * Jobs on YARN, Tusker's or Apache's. A running job is asked about at its master, and a finished one in its
 * user's history. Where neither answers, as from outside the workers' network, the ResourceManager's outline serves.
 */
export class YarnFramework implements ClusterFramework {
  readonly readsClientFiles = false;
  private readonly context: FileSystemContext;
  private readonly yarn: YarnClient;
  private readonly watches = new Map<string, Watch>();

  constructor(private readonly fileSystems: FileSystems) {
    this.context = fileSystems.context;
    this.yarn = new YarnClient(this.context);
  }

  async newJobId(): Promise<string> {
    return jobOf((await this.yarn.rpc.getNewApplication({})).id);
  }

  submit(job: JobDescription): Promise<void> {
    return submitToYarn(job, this.yarn, this.fileSystems);
  }

  describe(id: string): string {
    return `Submitted application ${applicationOf(id)}`;
  }

  async watch(id: string): Promise<JobUpdate> {
    const watch = this.watches.get(id) ?? { state: 'NEW', isDialling: false };
    this.watches.set(id, watch);
    const ask: Ask<typeof JobProtocol, JobUpdate> = (master, options) => master.watchJob({ id }, options);
    const update = watch.master?.isUp ? await watch.master.ask(ask) : undefined;
    if (update) return update;
    const report = await this.yarn.nextReport(applicationOf(id), watch.state);
    watch.state = report.state;
    if (!isOver(report.state)) {
      this.dial(watch, report, ask);
      return outlineOf(report);
    }
    watch.master?.close();
    this.watches.delete(id);
    return this.recordOf(report);
  }

  async record(id: string): Promise<JobRecord> {
    const report = await this.yarn.find(applicationOf(id));
    if (report?.type === APPLICATION_TYPE) return this.recordOf(report);
    // The ResourceManager forgets old applications sooner than history does.
    const journal = await JobJournal.open(this.fileSystems, this.context.user, id);
    const archived = report ? undefined : ((await journal.history()) ?? (await this.javaRecord(id)));
    if (!archived) throw unknownJob(`Could not find job ${id}`);
    return archived;
  }

  /** The master does it best, since it removes the job's files. */
  async kill(id: string): Promise<JobUpdate> {
    const report = await this.yarn.find(applicationOf(id));
    if (report?.type === APPLICATION_TYPE && !isOver(report.state)) {
      const update = await this.askMaster(report, (master, options) => master.killJob({ id }, options));
      if (update) return update;
      if (!isTuskerJob(report)) await this.letJavaJobEnd(report);
      await this.yarn.kill(report.id, `Killed by ${this.context.user}.`);
    }
    return this.record(id);
  }

  async endAttempt(attemptId: string, state: AttemptEnding): Promise<boolean> {
    const id = jobOf(attemptId);
    const report = await this.yarn.find(applicationOf(id));
    if (!report) throw unknownJob(`Could not find job ${id}`);
    if (report.state !== 'RUNNING') return false;
    if (!isTuskerJob(report)) throw ioError(`${id} is not a Tusker job, so its attempts cannot be ended`);
    const answer = await this.askMaster(report, (master, options) =>
      master.endAttempt({ id, attemptId, state }, options),
    );
    if (!answer) throw ioError(`Cannot reach the ApplicationMaster of ${id} on ${report.host}`);
    return answer.wasRunning;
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
    yield* containerLogs({ id: applicationOf(id), user }, container, this.yarn, this.fileSystems);
  }

  close(): Promise<void> {
    this.yarn.close();
    for (const { master } of this.watches.values()) master?.close();
    return Promise.resolve();
  }

  private async recordOf(report: ApplicationReport): Promise<JobRecord> {
    const id = jobOf(report.id);
    if (!isTuskerJob(report)) return (await this.javaRecord(id, report)) ?? outlineOf(report);
    if (isOver(report.state)) return finalRecord(report, this.fileSystems);
    const record = await this.askMaster(report, (master, options) => master.getJob({ id }, options));
    if (record) return record;
    // The master may have finished in the meantime.
    const latest = await this.yarn.report(report.id);
    return isOver(latest.state) ? finalRecord(latest, this.fileSystems) : outlineOf(latest);
  }

  private async javaRecord(id: string, report?: ApplicationReport): Promise<JobRecord | undefined> {
    return (await import('./java-jobs.ts')).javaJobRecord(this.context, id, report);
  }

  private async letJavaJobEnd(report: ApplicationReport): Promise<void> {
    const { clock } = this.context.platform;
    if (!(await (await import('./java-jobs.ts')).killJavaJob(this.context, report))) return;
    const deadline = clock.now() + JAVA_KILL_MS;
    for (let { state } = report; !isOver(state) && clock.now() < deadline;) {
      ({ state } = await this.yarn.nextReport(report.id, state));
    }
  }

  private async askMaster<T>(
    report: ApplicationReport,
    ask: Ask<typeof JobProtocol, T>,
  ): Promise<T | undefined> {
    const address = isTuskerJob(report) ? masterOf(report) : undefined;
    return address && askOnce(this.context, address, JobProtocol, ask);
  }

  /** In the background, so that a master out of reach cannot delay the news of its job's end. */
  private dial(watch: Watch, report: ApplicationReport, ask: Ask<typeof JobProtocol, unknown>): void {
    const address = isTuskerJob(report) ? masterOf(report) : undefined;
    if (!address || watch.isDialling) return;
    if (!watch.master || formatAddress(watch.master.address) !== formatAddress(address)) {
      watch.master?.close();
      watch.master = new MasterLine(this.context, address, JobProtocol);
    }
    watch.isDialling = true;
    void Promise.allSettled([watch.master.ask(ask)]).then(() => (watch.isDialling = false));
  }
}
