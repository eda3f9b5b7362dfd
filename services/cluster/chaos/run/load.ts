import { once, EventEmitter } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { Configuration } from '../../../common/config/configuration.ts';
import { messageOf } from '../../../common/errors.ts';
import type { FileSystems } from '../../../common/fs/file-systems.ts';
import { seededRandom } from '../../../common/platform/random.ts';
import type { DistributedFileSystem } from '../../../hdfs/client/distributed-file-system.ts';
import type { RunResult } from '../../run-command.ts';
import type { Chaos } from '../chaos.ts';
import { openHdfsClients } from '../clients.ts';
import { FileLoad } from './file-load.ts';
import { JobLoad, writeText } from './job-load.ts';
import { runCheck, type Check } from './report.ts';

const WRITERS = 3;
const MAPS = 3;
const RESTS_BETWEEN_JOBS = 50;

/** What `startCluster` gives. */
export interface ChaosSubject {
  readonly chaos: Chaos;
  readonly conf: Configuration;
  runOnMaster(command: readonly string[]): Promise<RunResult>;
}

export interface LoadOptions {
  readonly seed: number;
  /** Between the operations of one writer. */
  readonly restMs: number;
  readonly withJobs: boolean;
}

/** Keeps a cluster busy, and in the end compares what it holds with what it acknowledged. */
export class Load {
  readonly acknowledged = { operations: 0, jobs: 0 };
  /** A call may fail under a fault. That breaks no promise. */
  readonly failures: string[] = [];
  private readonly stopping = new AbortController();
  private readonly outcomes = new EventEmitter();
  private loops: Promise<void>[] = [];

  private constructor(
    private readonly subject: ChaosSubject,
    private readonly fileSystems: FileSystems,
    readonly directory: string,
    /** A file that stays as it is, for faults of replicas. */
    readonly pinnedFile: string,
    private readonly files: FileLoad,
    private readonly jobs?: JobLoad,
  ) {}

  static async start(subject: ChaosSubject, { seed, restMs, withJobs }: LoadOptions): Promise<Load> {
    const fileSystems = openHdfsClients(subject.conf);
    try {
      const { fs, path } = await fileSystems.resolve(`chaos-${seed}-${Date.now()}`);
      const random = seededRandom(seed);
      const files = new FileLoad(fs as DistributedFileSystem, `${path}/files`, random);
      const text = withJobs ? await writeText(fs, `${path}/text`, MAPS, random) : undefined;
      const jobs = text && new JobLoad(fs, text, (command) => subject.runOnMaster(command));
      const load = new Load(subject, fileSystems, path, await files.create({ pinned: true }), files, jobs);
      load.loops = Array.from({ length: WRITERS }, () => load.repeat('operations', files, restMs));
      if (jobs) load.loops.push(load.repeat('jobs', jobs, RESTS_BETWEEN_JOBS * restMs));
      return load;
    } catch (error) {
      await fileSystems.close();
      throw error;
    }
  }

  /** Resolves when the cluster has acknowledged that many more. */
  async progress(kind: keyof Load['acknowledged'], count: number): Promise<void> {
    for (let left = count; left > 0; left--) await once(this.outcomes, kind);
  }

  /** For a cluster that has been healed. The load's directory is kept if a check fails. */
  async finish(): Promise<Check[]> {
    const { subject, files, jobs, directory } = this;
    this.stopping.abort();
    await Promise.all(this.loops);
    const checks = [
      await runCheck('The healed cluster takes new work', async () => {
        await files.create();
        await jobs?.step();
        return { detail: jobs ? 'a file and a job' : 'a file' };
      }),
      await runCheck('Every acknowledged byte and name is there', async () => {
        const { problems, fileCount, byteCount } = await files.audit();
        return { problems, detail: `${byteCount} bytes in ${fileCount} files` };
      }),
      { name: 'No read under a fault gave a wrong answer', problems: files.wrongReads },
      await runCheck('Every block has its replicas', async () => ({
        detail: await subject.chaos.untilReplicated(directory),
      })),
    ];
    if (jobs) {
      checks.push(
        await runCheck("Each job's output is right, or absent if it failed", async () => {
          const { problems, jobCount } = await jobs.audit();
          return { problems, detail: `${jobCount} jobs` };
        }),
      );
    }
    try {
      const { fs } = await this.fileSystems.resolve(directory);
      if (checks.every(({ problems }) => problems.length === 0))
        await fs.delete(directory, { recursive: true });
    } finally {
      await this.abandon();
    }
    return checks;
  }

  /** Ends the load without waiting for the cluster. */
  abandon(): Promise<void> {
    this.stopping.abort();
    return this.fileSystems.close();
  }

  private async repeat(
    kind: keyof Load['acknowledged'],
    work: FileLoad | JobLoad,
    restMs: number,
  ): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      try {
        await work.step();
        this.acknowledged[kind]++;
        this.outcomes.emit(kind);
      } catch (error) {
        this.failures.push(messageOf(error));
      }
      await delay(restMs, undefined, { signal }).catch(() => undefined);
    }
  }
}
