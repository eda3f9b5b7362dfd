import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import { hadoopClasspath } from '../interop/support/peers.ts';
import { run } from '../interop/support/programs.ts';
import type { Workload } from './workloads.ts';

const JOBS = 'cluster-tests/bench/jobs';

/** A system under test, ready to work. */
export interface Contender {
  /** This alone is timed: from the command to its exit. `output` is a local directory to create. */
  run(workload: Workload, input: string, output: string): Promise<unknown>;
}

const asOptions = (settings: Record<string, string | number>) =>
  Object.entries(settings).map(([key, value]) => `-D${key}=${value}`);

/** Local mode on default settings. The time includes bundling the job. */
async function tusker(scratch: string): Promise<Contender> {
  return {
    run({ tuskerJob, reducers }, input, output) {
      const options = asOptions({ 'mapreduce.job.reduces': reducers, 'hadoop.tmp.dir': scratch });
      const job = [join(JOBS, tuskerJob), '-jt', 'local', '-fs', 'local', ...options, input, output];
      return run(process.execPath, ['dist/tusker.js', 'run', ...job]);
    },
  };
}

/** Apache's local runner, on every core, and polled often so that it loses no time at the end. */
async function hadoop(scratch: string): Promise<Contender> {
  const sources = readdirSync(JOBS).filter((name) => name.endsWith('.java'));
  await run('javac', [
    '-proc:none',
    '-cp',
    hadoopClasspath(),
    '-d',
    scratch,
    ...sources.map((name) => join(JOBS, name)),
  ]);
  return {
    run({ hadoopClass, reducers }, input, output) {
      const options = asOptions({
        'mapreduce.job.reduces': reducers,
        'mapreduce.local.map.tasks.maximum': availableParallelism(),
        'mapreduce.local.reduce.tasks.maximum': availableParallelism(),
        'mapreduce.client.completion.pollinterval': 50,
        'mapreduce.client.progressmonitor.pollinterval': 50,
        'hadoop.tmp.dir': scratch,
      });
      const classpath = [scratch, hadoopClasspath()].join(delimiter);
      return run('java', ['-XX:+UseParallelGC', '-cp', classpath, hadoopClass, ...options, input, output]);
    },
  };
}

/** Each is started with a scratch directory of its own. The first is the one that the others are set against. */
export const CONTENDERS: Record<string, (scratch: string) => Promise<Contender>> = { tusker, hadoop };
