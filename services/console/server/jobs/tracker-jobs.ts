import type { FileSystems } from '../../../common/fs/file-systems.ts';
import { connectToJobTracker, type TrackerClient } from '../../../mapreduce/client/tracker-client.ts';
import { hasEnded, type JobRecord } from '../../../mapreduce/history/job-record.ts';
import { jobTrackerAddress } from '../../../mapreduce/hosts/settings.ts';
import { schedulerPolicy } from '../../../yarn/settings.ts';
import type { Compute, Job } from '../../views.ts';
import { applicationOfJob, inShownOrder, viewOfRecord, type JobSource } from './job-source.ts';

export class TrackerJobs implements JobSource {
  private readonly tracker: TrackerClient;
  private latest: { readonly record: JobRecord; readonly view: Job } | undefined;

  constructor(private readonly fileSystems: FileSystems) {
    this.tracker = connectToJobTracker(fileSystems.context);
  }

  async overview(): Promise<Compute> {
    const { conf } = this.fileSystems.context;
    const [trackers, jobs] = await Promise.all([this.tracker.trackers(), this.tracker.list(true)]);
    return {
      framework: 'classic',
      masterHost: conf.get(jobTrackerAddress).host,
      workers: trackers.map(({ host, slots }) => ({ host, isLost: false, capacity: slots })),
      queues: schedulerPolicy(conf).queues,
      applications: inShownOrder(jobs.map(applicationOfJob)),
    };
  }

  async job(id: string): Promise<Job> {
    return (await this.read(id)).view;
  }

  async containers(id: string): Promise<string[]> {
    return [...new Set((await this.read(id)).record.attempts.map(({ container }) => container))];
  }

  async *log(id: string, container: string): AsyncIterable<string | Uint8Array> {
    const { record } = await this.read(id);
    const attempt = record.attempts.find((each) => each.container === container);
    if (attempt) yield* this.tracker.logs(record, attempt);
  }

  async kill(id: string): Promise<void> {
    await this.tracker.kill(id);
  }

  close(): Promise<void> {
    return this.tracker.close();
  }

  /** A job that has ended is read only once. */
  private async read(id: string): Promise<{ record: JobRecord; view: Job }> {
    if (this.latest?.record.id === id && hasEnded(this.latest.record)) return this.latest;
    const record = await this.tracker.record(id);
    return (this.latest = { record, view: viewOfRecord(record) });
  }
}
