import type { FileSystems } from '../../../common/fs/file-systems.ts';
import { YarnFramework } from '../../../mapreduce/client/yarn-framework.ts';
import { containerLogs } from '../../../mapreduce/client/yarn-logs.ts';
import { APPLICATION_TYPE, isTuskerJob, outlineOf } from '../../../mapreduce/client/yarn-records.ts';
import { hasEnded, type AttemptRecord } from '../../../mapreduce/history/job-record.ts';
import { YarnClient } from '../../../yarn/client/index.ts';
import { JobArchive } from '../../../yarn/historyserver/job-archive.ts';
import { findLogs } from '../../../yarn/logs/find-logs.ts';
import {
  applicationOf,
  isOver,
  jobOf,
  type ApplicationReport,
  type NodeReport,
} from '../../../yarn/protocol/index.ts';
import { resourceManagerAddress } from '../../../yarn/settings.ts';
import type { Application, Compute, Job, Worker } from '../../views.ts';
import {
  applicationOfJob,
  ENDED_JOBS_SHOWN,
  inShownOrder,
  viewOfRecord,
  type JobSource,
} from './job-source.ts';

function applicationOfReport(report: ApplicationReport): Application {
  const { id, type, progress } = report;
  return {
    ...applicationOfJob(outlineOf(report)),
    id,
    progress,
    type: isTuskerJob(report) ? 'TUSKER' : type,
  };
}

function workerOf({ id, name = id, state, capacity, used, containers }: NodeReport): Worker {
  return {
    host: name,
    isLost: state !== 'RUNNING',
    capacity: capacity.memoryMb,
    used: used.memoryMb,
    containers,
  };
}

/** Any application has a state and logs. MapReduce jobs have the rest, though Java's show attempts only at their end. */
export class YarnJobs implements JobSource {
  private readonly yarn: YarnClient;
  private readonly framework: YarnFramework;
  private ended: Job | undefined;

  constructor(private readonly fileSystems: FileSystems) {
    this.yarn = new YarnClient(fileSystems.context);
    this.framework = new YarnFramework(fileSystems);
  }

  async overview(): Promise<Compute> {
    const { rpc } = this.yarn;
    const [nodes, { queue: root }, active, ended] = await Promise.all([
      rpc.getClusterNodes({}),
      rpc.getQueueInfo({ name: 'root', withChildren: true }),
      rpc.getApplications({ states: ['ACCEPTED', 'RUNNING'] }),
      rpc.getApplications({ states: ['FINISHED', 'FAILED', 'KILLED'], limit: ENDED_JOBS_SHOWN }),
    ]);
    const reports = new Map([...active.reports, ...ended.reports].map((report) => [report.id, report]));
    return {
      framework: 'yarn',
      masterHost: this.fileSystems.context.conf.get(resourceManagerAddress).host,
      workers: nodes.reports.map(workerOf),
      queues: (root?.children ?? []).map(({ name, capacity, maximumCapacity, currentCapacity }) => ({
        name,
        share: capacity,
        limit: maximumCapacity,
        used: currentCapacity * (capacity || 1),
      })),
      applications: inShownOrder([...reports.values()].map(applicationOfReport)),
    };
  }

  async job(id: string): Promise<Job> {
    if (this.ended?.application.id === applicationOf(id)) return this.ended;
    const job = await this.read(await this.yarn.report(applicationOf(id)));
    if (hasEnded(job.application) && job.phases) this.ended = job;
    return job;
  }

  async containers(id: string): Promise<string[]> {
    const application = await this.yarn.report(applicationOf(id));
    const { reports } = await this.yarn.rpc.getClusterNodes({ states: ['RUNNING'] });
    const found = await findLogs(application, reports, this.fileSystems, () => undefined);
    return found.map(({ containerId }) => containerId);
  }

  async *log(id: string, container: string): AsyncIterable<string | Uint8Array> {
    yield* containerLogs(await this.yarn.report(applicationOf(id)), container, this.yarn, this.fileSystems);
  }

  async kill(id: string): Promise<void> {
    const report = await this.yarn.report(applicationOf(id));
    if (report.type === APPLICATION_TYPE) await this.framework.kill(jobOf(id));
    else await this.yarn.kill(report.id, 'Killed from the console.');
  }

  close(): Promise<void> {
    this.yarn.close();
    return this.framework.close();
  }

  private async read(report: ApplicationReport): Promise<Job> {
    const application = applicationOfReport(report);
    if (report.type !== APPLICATION_TYPE) return viewOfRecord(outlineOf(report), application);
    const record = await this.framework.record(jobOf(report.id));
    if (isTuskerJob(report)) return viewOfRecord(record, { ...applicationOfJob(record), id: report.id });
    const attempts = isOver(report.state) ? await this.javaAttempts(record.id) : [];
    return viewOfRecord({ ...record, attempts }, application);
  }

  private async javaAttempts(id: string): Promise<AttemptRecord[]> {
    const history = await new JobArchive(this.fileSystems, this.yarn).find(id);
    return (history?.attempts ?? []).map((attempt) => ({
      ...attempt,
      kind: attempt.id.includes('_m_') ? 'map' : 'reduce',
      progress: attempt.state === 'SUCCEEDED' ? 1 : 0,
      status: '',
      diagnostics: history?.errorsByAttempt.get(attempt.id) ?? '',
    }));
  }
}
