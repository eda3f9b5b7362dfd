import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { illegalArgument, unsupported } from '../../common/errors.ts';
import { limitExceeded } from '../api/counters.ts';
import { Attempt, type TaskOptions } from './attempt.ts';
import { runMap } from './map-task.ts';
import { runReduce } from './reduce-task.ts';
import { TaskOutput } from './task-output.ts';
import type { TaskStatus } from './umbilical.ts';

export type { TaskOptions };

/** Whether every further attempt would fail in the same way, as on text that is not UTF-8. */
export function isPermanentFailure(error: unknown): boolean {
  return [illegalArgument, unsupported, limitExceeded].some((kind) => kind.is(error));
}

/** Runs one attempt to its end, commit included. It rejects with the error that the user's code threw. */
export async function runTask(options: TaskOptions): Promise<TaskStatus> {
  const cpuAtStart = process.cpuUsage();
  const failed = new AbortController();
  const attempt = new Attempt(options, AbortSignal.any([failed.signal, options.signal ?? failed.signal]));
  const { kind } = attempt.spec;
  const output = new TaskOutput(attempt);
  mkdirSync(attempt.scratchDirectory, { recursive: true });
  try {
    attempt.context.signal.throwIfAborted();
    await (kind === 'map' ? runMap : runReduce)(attempt, output);
    await output.commit();
  } catch (error) {
    failed.abort(error);
    await output.abort();
    rmSync(dirname(attempt.scratchDirectory), { recursive: true, force: true });
    throw error;
  }
  rmSync(attempt.scratchDirectory, { recursive: true, force: true });
  const { user, system } = process.cpuUsage(cpuAtStart);
  attempt.taskCounter('CPU_MILLISECONDS').increment(Math.round((user + system) / 1000));
  attempt.taskCounter('PHYSICAL_MEMORY_BYTES').increment(process.memoryUsage.rss());
  return { ...attempt.reporter.snapshot(), phase: kind, progress: 1 };
}
