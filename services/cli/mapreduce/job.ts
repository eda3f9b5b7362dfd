import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { illegalArgument, ioError, messageOf } from '../../common/errors.ts';
import { counterBlock, findCounter } from '../../mapreduce/client/counter-block.ts';
import type { ClusterFramework } from '../../mapreduce/client/framework.ts';
import type { JobRecord, JobSummary } from '../../mapreduce/history/job-record.ts';
import { unknownJob, type AttemptEnding } from '../../mapreduce/hosts/protocols.ts';
import { frameworkOf } from '../../mapreduce/hosts/settings.ts';
import type { Command, CommandContext } from '../command.ts';
import { openFileSystems } from '../file-systems.ts';
import { applyGenericOptions } from '../generic-options.ts';
import { connectToCluster } from './frameworks.ts';

/** Hadoop's -1. */
const FAILURE = 255;

interface Action {
  readonly usage: string;
  readonly operands: readonly [least: number, most: number];
  run(framework: ClusterFramework, operands: string[], context: CommandContext): Promise<number>;
}

function jobIdOf(text: string): string {
  if (!/^job_\d+_\d+$/.test(text)) throw illegalArgument(`JobId string : ${text} is not properly formed`);
  return text;
}

function listing(jobs: readonly JobSummary[]): string {
  const widths = [23, 20, 10, 14, 12, 12];
  const row = (...cells: (string | number)[]): string =>
    `${cells.map((cell, index) => String(cell).padStart(widths[index])).join('\t')}\n`;
  return [
    `Total jobs:${jobs.length}\n`,
    row('JobId', 'JobName', 'State', 'StartTime', 'UserName', 'Queue'),
    ...jobs.map((job) => row(job.id, job.name.slice(0, 20), job.state, job.submittedAt, job.user, job.queue)),
  ].join('');
}

function describe(job: JobRecord): string {
  const known = (count: number): number | string => (job.isOutline ? 'unknown' : count);
  const fraction = (value: number): string => value.toFixed(3).replace(/0{1,2}$/, '');
  return `
Job: ${job.id}
Job name: ${job.name}
Number of maps: ${known(job.tasks.map)}
Number of reduces: ${known(job.tasks.reduce)}
map() completion: ${fraction(job.progress.map)}
reduce() completion: ${fraction(job.progress.reduce)}
Job state: ${job.state}
reason for failure: ${job.diagnostics}
${job.isOutline ? 'Counters not available.' : counterBlock(job.counters)}
`;
}

function history({ attempts }: JobRecord): string {
  return attempts
    .map(({ id, state, host, startedAt, finishedAt = Date.now(), diagnostics }) => {
      const seconds = `${((finishedAt - startedAt) / 1000).toFixed(1)}s`;
      return `${[id, state, host, seconds].join('\t')}\n${diagnostics.replace(/^(.+)$\n?/gm, '\t$1\n')}`;
    })
    .join('');
}

/** An outline would pass for a job with no tasks, and with every counter at zero. */
async function fullRecord(framework: ClusterFramework, id: string): Promise<JobRecord> {
  const job = await framework.record(jobIdOf(id));
  if (!job.isOutline) return job;
  throw ioError(`${id} is ${job.state}, but neither its ApplicationMaster nor its history can be reached`);
}

async function recordWithAttempts(framework: ClusterFramework, id: string): Promise<JobRecord> {
  const job = await fullRecord(framework, id);
  if (job.attempts.length > 0) return job;
  throw ioError(`${id} has no attempts on record. For a Java job, run: yarn logs -applicationId ${id}`);
}

function endAttempt(verb: 'kill' | 'fail', state: AttemptEnding): Action {
  return {
    usage: '<task-attempt-id>',
    operands: [1, 1],
    async run(framework, [id], { stdout }) {
      if (!/^attempt_\d+_\d+_[mr]_\d+_\d+$/.test(id)) {
        throw illegalArgument(`TaskAttemptId string : ${id} is not properly formed`);
      }
      const wasRunning = await framework.endAttempt(id, state);
      const done = `Killed task ${id}${verb === 'fail' ? ' by failing it' : ''}`;
      stdout.write(`${wasRunning ? done : `Could not ${verb} task ${id}`}\n`);
      return wasRunning ? 0 : FAILURE;
    },
  };
}

const ACTIONS: Readonly<Record<string, Action>> = {
  '-list': {
    usage: '[all]',
    operands: [0, 1],
    async run(framework, [which], { stdout }) {
      if (which !== undefined && which !== 'all') throw illegalArgument(`-list takes "all", not "${which}"`);
      stdout.write(listing(await framework.list(which === 'all')));
      return 0;
    },
  },
  '-status': {
    usage: '<job-id>',
    operands: [1, 1],
    async run(framework, [id], { stdout }) {
      stdout.write(describe(await framework.record(jobIdOf(id))));
      return 0;
    },
  },
  '-counter': {
    usage: '<job-id> <group-name> <counter-name>',
    operands: [3, 3],
    async run(framework, [id, group, name], { stdout, stderr }) {
      const value = findCounter((await fullRecord(framework, id)).counters, group, name);
      stdout.write(`${value ?? 0}\n`);
      if (value === undefined) stderr.write(`${id} has not touched "${name}" in "${group}"\n`);
      return 0;
    },
  },
  '-kill': {
    usage: '<job-id>',
    operands: [1, 1],
    async run(framework, [id], { stdout }) {
      const { state } = await framework.kill(jobIdOf(id));
      const isKilled = state === 'KILLED';
      stdout.write(
        isKilled
          ? `Killed job ${id}\n`
          : `Could not kill the job ${id}, as it has already ${state.toLowerCase()}.\n`,
      );
      return isKilled ? 0 : FAILURE;
    },
  },
  '-kill-task': endAttempt('kill', 'KILLED'),
  '-fail-task': endAttempt('fail', 'FAILED'),
  '-history': {
    usage: '<job-id>',
    operands: [1, 1],
    async run(framework, [id], { stdout }) {
      stdout.write(history(await recordWithAttempts(framework, id)));
      return 0;
    },
  },
  '-logs': {
    usage: '<job-id> [<task-attempt-id>]',
    operands: [1, 2],
    async run(framework, [id, attemptId], { stdout }) {
      const job = await recordWithAttempts(framework, id);
      const wanted = job.attempts.filter((attempt) => attemptId === undefined || attempt.id === attemptId);
      if (attemptId && wanted.length === 0) throw illegalArgument(`${id} has no attempt ${attemptId}`);
      for (const attempt of new Map(wanted.map((each) => [each.container, each])).values()) {
        const served = job.attempts.filter(({ container }) => container === attempt.container);
        stdout.write(`Container: ${attempt.container} on ${attempt.host}\n`);
        stdout.write(`Attempts: ${served.map((each) => each.id).join(' ')}\n`);
        await pipeline(Readable.from(framework.logs(job, attempt)), stdout, { end: false });
      }
      return 0;
    },
  },
};

const USAGE = `Usage: mapred job <command> <args>\n${Object.entries(ACTIONS)
  .map(([name, { usage }]) => `\t[${name} ${usage}]\n`)
  .join('')}`;

export const command: Command = async (line, context) => {
  const { conf, args } = await applyGenericOptions(await context.configuration(), line);
  const [name, ...operands] = args;
  const action = Object.hasOwn(ACTIONS, name) ? ACTIONS[name] : undefined;
  if (!action || operands.length < action.operands[0] || operands.length > action.operands[1]) {
    context.stderr.write(action ? `Usage: mapred job ${name} ${action.usage}\n` : USAGE);
    return FAILURE;
  }
  const frameworkName = frameworkOf(conf);
  if (frameworkName === 'local') {
    throw illegalArgument('A job in local mode lives in its own client, so mapred job has nobody to ask');
  }
  const fileSystems = openFileSystems(conf, context.platform);
  const framework = await connectToCluster(frameworkName, fileSystems);
  try {
    return await action.run(framework, operands, context);
  } catch (error) {
    if (!unknownJob.is(error)) throw error;
    context.stdout.write(`${messageOf(error)}\n`);
    return FAILURE;
  } finally {
    await framework.close();
    await fileSystems.close();
  }
};
