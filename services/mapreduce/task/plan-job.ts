import type { Configuration } from '../../common/config/configuration.ts';
import { illegalArgument } from '../../common/errors.ts';
import type { JobContext } from '../api/context.ts';
import type { InputSplit } from '../api/input-format.ts';
import type { Job, JobDefinition } from '../api/job.ts';
import { jobName, outputDirectory, reduceCount } from '../api/settings.ts';
import { stageOf } from '../api/stages.ts';
import { checkOutputIsNew } from './committer.ts';
import { inputFormatOf } from './map-task.ts';
import { samplingContext } from './sampling.ts';
import { mapOutputCompression, mergeFactor, sortMegabytes } from './settings.ts';
import { outputFormatOf } from './task-output.ts';

const MAX_REDUCES = 100_000;

export interface JobPlan {
  /** What every task, and the committer, must be given. */
  readonly conf: Configuration;
  readonly splits: InputSplit[];
  readonly reduces: number;
}

/** The client's part of a job: it refuses what cannot run, and cuts the input into splits. */
export async function planJob(job: Job, { conf: given, fileSystems }: JobContext): Promise<JobPlan> {
  const definition = job.define(given);
  const conf = configure(definition, given);
  const context = { conf, fileSystems };
  const reduces = conf.get(reduceCount);
  if (reduces < 0 || reduces > MAX_REDUCES) {
    throw illegalArgument(`A job has from 0 to ${MAX_REDUCES} reducers, not ${reduces}`);
  }
  checkDefinition(definition);
  for (const setting of [sortMegabytes, mergeFactor]) conf.get(setting);
  await mapOutputCompression(conf);

  const outputFormat = outputFormatOf(definition);
  const output = conf.get(outputDirectory);
  if (output) conf.set(outputDirectory, await fileSystems.qualify(output));
  else if (outputFormat.writesFiles) throw illegalArgument('Output directory not set');
  await checkOutputIsNew(context);
  await outputFormat.check?.(context);

  const splits = await inputFormatOf(definition).splits(context);
  const { partitionBy } = definition;
  if (reduces > 1 && partitionBy && 'prepare' in partitionBy) {
    await partitionBy.prepare?.(samplingContext(definition, context, splits));
  }
  // As in Hadoop, the largest go first, so that none of them is left to run alone at the end.
  return { conf, reduces, splits: splits.toSorted((a, b) => b.length - a.length) };
}

function configure(
  { conf: defaults = {}, name, reducers }: JobDefinition,
  given: Configuration,
): Configuration {
  const conf = given.with();
  for (const [key, value] of Object.entries(defaults)) if (!conf.has(key)) conf.set(key, value);
  if (name !== undefined && !conf.has(jobName)) conf.set(jobName, name);
  if (reducers !== undefined) conf.set(reduceCount, reducers);
  return conf;
}

/** A job file is bundled without a type check, so its slips are caught here. */
function checkDefinition(definition: JobDefinition): void {
  const { mapOutput, output = mapOutput, map, combine, reduce } = definition;
  for (const [field, types] of Object.entries({ mapOutput, output })) {
    if (!types?.key?.className || !types.value?.className) {
      throw illegalArgument(`A job's ${field} names two Writables, as in { key: Text, value: Int }`);
    }
  }
  if (map && !('run' in map)) stageOf(map, 'map');
  if (combine) stageOf(combine, 'combine');
  if (reduce && !('run' in reduce)) stageOf(reduce, 'reduce');
  const isSame = (side: 'key' | 'value'): boolean => output[side].className === mapOutput[side].className;
  if (!reduce && !(isSame('key') && isSame('value'))) {
    throw illegalArgument('A job with no reduce writes its mapOutput as it is, so its output cannot differ');
  }
}
