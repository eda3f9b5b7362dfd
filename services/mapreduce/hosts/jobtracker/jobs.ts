import type { DaemonContext } from '../../../common/daemon.ts';
import { illegalArgument, ioError, messageOf, toError } from '../../../common/errors.ts';
import type { FileSystems } from '../../../common/fs/file-systems.ts';
import { Wakeup } from '../../../common/wakeup.ts';
import {
  summaryOf,
  updateOf,
  type JobRecord,
  type JobSummary,
  type JobUpdate,
} from '../../history/job-record.ts';
import type { ActiveJob, JobStore } from '../../history/job-store.ts';
import { fileSystemsFor, type JobDescription } from '../job-description.ts';
import { concludeJob, unfinishedRecord } from '../master/conclusion.ts';
import type { JobMaster } from '../master/job-master.ts';
import { LONG_POLL_MS, unknownJob } from '../protocols.ts';
import { historyCutoff, maxActiveJobs, maxTasks } from '../settings.ts';
import type { SlotPool } from '../slot-pool.ts';
import { removeStaging } from '../staging.ts';

const LISTED_HISTORY = 1000;

/** The JobTracker's jobs, from acceptance to history. */
export class Jobs {
  private readonly idPrefix: string;
  private issued = 0;
  /** Jobs that were decided before a restart, and whose output is now being published or discarded. */
  private readonly concluding = new Map<string, JobRecord>();
  private readonly ended: Wakeup;
  private readonly open = new Set<FileSystems>();
  private isStopped = false;

  constructor(
    private readonly context: DaemonContext,
    private readonly store: JobStore,
    private readonly pool: SlotPool,
    private readonly fileSystems: FileSystems,
  ) {
    this.ended = new Wakeup(context.platform.clock);
    this.idPrefix = `job_${store.recordStart(context.platform.clock.wallTime())}_`;
  }

  /** Runs again, from its start, each job that an earlier JobTracker had not decided. */
  resume(): void {
    for (const active of this.store.resume()) this.resumeOne(active);
  }

  newId(): string {
    return this.idPrefix + String(++this.issued).padStart(4, '0');
  }

  submit(job: JobDescription): void {
    const { conf, log } = this.context;
    if (!/^job_\d+_\d+$/.test(job.id)) throw illegalArgument(`"${job.id}" is not a job id`);
    if (this.store.has(job.id)) return;
    if (this.pool.masters().length >= conf.get(maxActiveJobs)) {
      throw ioError(`The JobTracker already has the ${conf.get(maxActiveJobs)} jobs of ${maxActiveJobs.key}`);
    }
    if (!(job.splits.length + job.reduces <= conf.get(maxTasks))) {
      throw illegalArgument(`The job has more than the ${conf.get(maxTasks)} tasks of ${maxTasks.key}`);
    }
    const fileSystems = fileSystemsFor(job, this.fileSystems);
    const master = this.addMaster({ job, run: 1 }, fileSystems);
    try {
      this.store.accept(job);
    } catch (error) {
      this.pool.removeJob(job.id);
      throw error;
    }
    log.info(`Accepted ${job.id} from ${job.user}: ${job.splits.length} maps, ${job.reduces} reduces`);
    this.follow(job, fileSystems, master.run());
  }

  async watch(id: string, signal: AbortSignal): Promise<JobUpdate> {
    const master = this.pool.masterOf(id);
    if (master) return master.watch(signal);
    await this.ended.until(() => !this.concluding.has(id), { timeoutMs: LONG_POLL_MS, signal });
    return updateOf(this.record(id));
  }

  kill(id: string, user: string, signal: AbortSignal): Promise<JobUpdate> {
    return this.pool.masterOf(id)?.kill(`Killed by ${user}.`, signal) ?? this.watch(id, signal);
  }

  record(id: string): JobRecord {
    const record = this.pool.masterOf(id)?.record() ?? this.concluding.get(id) ?? this.store.record(id);
    if (!record) throw unknownJob(`Could not find job ${id}`);
    return record;
  }

  list(includeEnded: boolean): JobSummary[] {
    const active = [...this.concluding.values(), ...this.pool.masters().map((master) => master.update())];
    return [...(includeEnded ? this.store.history(LISTED_HISTORY) : []), ...active.map(summaryOf)];
  }

  /** Unfinished jobs stay in the store, for the next start. */
  async stop(): Promise<void> {
    this.isStopped = true;
    for (const master of this.pool.masters()) master.abandon();
    await Promise.allSettled([...this.open].map((fileSystems) => fileSystems.close()));
  }

  private resumeOne(active: ActiveJob): void {
    const { job } = active;
    const { log } = this.context;
    const fileSystems = fileSystemsFor(job, this.fileSystems);
    let { outcome } = active;
    log.info(`Resuming ${job.id}`);
    try {
      if (!outcome) return this.follow(job, fileSystems, this.addMaster(active, fileSystems).run());
    } catch (error) {
      outcome = unfinishedRecord(job, { state: 'FAILED', diagnostics: `Cannot resume: ${messageOf(error)}` });
    }
    this.concluding.set(job.id, { ...outcome, state: 'RUNNING' });
    this.follow(job, fileSystems, concludeJob(outcome, fileSystems, log));
  }

  private addMaster({ job, run }: ActiveJob, fileSystems: FileSystems): JobMaster {
    const decide = (record: JobRecord): Promise<void> => Promise.resolve(this.store.decide(record));
    return this.pool.addJob(job, { fileSystems, log: this.context.log, run }, decide);
  }

  private follow(job: JobDescription, fileSystems: FileSystems, ending: Promise<JobRecord>): void {
    const { conf, platform, log, halt } = this.context;
    const retire = async (record: JobRecord): Promise<void> => {
      if (this.isStopped) return;
      await removeStaging(job.stagingDirectory, fileSystems).catch((error: unknown) =>
        log.warn(`Cannot remove ${job.stagingDirectory}`, error),
      );
      this.store.finish(record, historyCutoff(conf, platform.clock.wallTime()));
      this.pool.masterOf(job.id)?.publish(record);
      this.pool.removeJob(job.id);
      this.concluding.delete(job.id);
      this.ended.notify();
      this.open.delete(fileSystems);
      await fileSystems.close().catch((error: unknown) => log.warn('Cannot close a file system', error));
    };
    this.open.add(fileSystems);
    ending.then(retire).catch((error: unknown) => {
      if (!this.isStopped) halt(toError(error));
    });
  }
}
