import type { Configuration } from '../../common/config/configuration.ts';
import { errorKind, illegalArgument } from '../../common/errors.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { isJob, type Job } from '../api/job.ts';
import { checkFields } from '../api/known-fields.ts';
import { inputPaths, jobName, outputDirectory, reduceCount } from '../api/settings.ts';
import { hasEnded } from '../history/job-record.ts';
import { findCounter } from './counter-block.ts';
import type { ControlledJob, Driver, JobResult, RunOptions } from './driver.ts';
import type { Framework } from './framework.ts';
import { runInDependencyOrder } from './job-control.ts';
import { shippedArchives, shippedFiles } from './job-files.ts';
import type { JobReporter } from './job-reporter.ts';
import type { Program } from './program.ts';
import { submitJob } from './submit-job.ts';

/** By the time that it is thrown, the user has been told why. */
export const jobDidNotSucceed = errorKind('tusker.mapreduce.JobFailedException');

export interface DriverOptions {
  readonly program: Program;
  readonly args: readonly string[];
  readonly fileSystems: FileSystems;
  readonly reporter: JobReporter;
  readonly print: (line: string) => void;
  readonly openFramework: () => Promise<Framework>;
}

const RUN_OPTIONS = Object.keys({
  ...{ input: true, output: true, name: true, reducers: true },
  ...{ conf: true, files: true, archives: true },
} satisfies Record<keyof RunOptions, true>);

function configure(base: Configuration, options: RunOptions): Configuration {
  const { input, output, name, reducers, files = [], archives = [] } = options;
  const conf = base.with(options.conf);
  if (input !== undefined) conf.set(inputPaths, [input].flat().join(','));
  if (output !== undefined) conf.set(outputDirectory, output);
  if (name !== undefined) conf.set(jobName, name);
  if (reducers !== undefined) conf.set(reduceCount, reducers);
  conf.set(shippedFiles, [...conf.get(shippedFiles), ...files].join(','));
  return conf.set(shippedArchives, [...conf.get(shippedArchives), ...archives].join(','));
}

function checkReducers(fixed: number | undefined, asked: number): void {
  if (fixed === undefined || fixed === asked) return;
  throw illegalArgument(`The run asks for ${asked} reducers, but its job is defined with ${fixed}`);
}

/** Runs one program's jobs. Its methods are bound, so that a `main` may take them apart. */
export class ProgramDriver implements Driver {
  readonly args: readonly string[];
  readonly conf: Configuration;
  readonly fileSystems: FileSystems;
  readonly print: (line: string) => void;
  /** Why each job that did not succeed failed, whether or not `main` awaited it. */
  readonly failures: unknown[] = [];
  private framework?: Promise<Framework>;
  private readonly runs = new Set<Promise<unknown>>();
  private isInterrupted = false;

  constructor(private readonly options: DriverOptions) {
    this.args = options.args;
    this.fileSystems = options.fileSystems;
    this.conf = options.fileSystems.context.conf;
    this.print = options.print;
  }

  readonly run = (job: Job, options: RunOptions = {}): Promise<JobResult> => {
    checkFields(options, RUN_OPTIONS, 'A run');
    const result = this.runToEnd(job, options);
    this.runs.add(result);
    result.then(
      () => this.runs.delete(result),
      (error: unknown) => {
        this.runs.delete(result);
        this.failures.push(error);
      },
    );
    return result;
  };

  readonly runAll = <Name extends string>(
    jobs: Record<Name, ControlledJob<NoInfer<Name>>>,
  ): Promise<Record<Name, JobResult>> => {
    for (const [name, step] of Object.entries<object>(jobs)) {
      checkFields(step, [...RUN_OPTIONS, 'job', 'after'], `The run "${name}"`);
    }
    return runInDependencyOrder<Name, ControlledJob<Name>, JobResult>(jobs, ({ job, after, ...options }) =>
      this.run(job, options),
    );
  };

  /** Waits for the jobs that still run, and rejects if one fails. */
  async finish(): Promise<void> {
    while (this.runs.size > 0) await Promise.all(this.runs);
  }

  /** Kills the jobs that still run, starts no more, and lets go of the framework. */
  async close(): Promise<void> {
    this.isInterrupted = true;
    await Promise.allSettled(this.runs);
    const [opened] = await Promise.allSettled([this.framework]);
    if (opened.status === 'fulfilled') await opened.value?.close();
  }

  private async runToEnd(job: Job, options: RunOptions): Promise<JobResult> {
    if (!isJob(job)) throw illegalArgument('driver.run needs a job, as made by defineJob');
    if (this.isInterrupted) throw jobDidNotSucceed('The program is stopping');
    const { program, fileSystems, reporter, openFramework } = this.options;
    const open = (): Promise<Framework> => (this.framework ??= openFramework());
    const conf = configure(this.conf, options);
    if (options.reducers !== undefined) checkReducers(job.define(conf).reducers, options.reducers);
    const { id, splits } = await submitJob(job, conf, { program, fileSystems, framework: open });
    const framework = await open();
    const follow = reporter.follow(id, splits.length, framework.describe?.(id));
    for (;;) {
      const update = await (this.isInterrupted ? framework.kill(id) : framework.watch(id));
      follow(update);
      if (!hasEnded(update)) continue;
      if (update.state !== 'SUCCEEDED') throw jobDidNotSucceed(`Job ${id} ended with state ${update.state}`);
      return { id, counter: (group, name) => findCounter(update.counters ?? {}, group, name) ?? 0 };
    }
  }
}
