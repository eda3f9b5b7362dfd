import type { Configuration } from '../../common/config/configuration.ts';
import type { Setting } from '../../common/config/setting.ts';
import { illegalArgument, unsupported } from '../../common/errors.ts';
import { Long, TextSlice } from '../../common/writables/index.ts';
import type { Job, JobDefinition } from '../api/job.ts';
import { reduceCount, usesNewApi } from '../api/settings.ts';
import { aggregateCombiner, aggregateReducer } from './aggregate.ts';
import { comparatorOf, hadoopClassName, inputOf, outputOf, partitionerOf } from './java-classes.ts';
import { commands, ignoresMapKey, mapLines, reduceLines, type Role } from './settings.ts';
import { scriptCombiner, scriptMapper, scriptReducer } from './stages.ts';

/** Undefined where records pass on unchanged. */
function commandOf(role: Role, conf: Configuration): string | undefined {
  const command = conf.get(commands[role]);
  if (command === undefined || /^Identity(Mapper|Reducer)$/.test(hadoopClassName(command))) return undefined;
  if (command.startsWith('org.apache.hadoop.')) {
    throw unsupported(
      `The ${role} cannot be the Java class ${command}: give a command, or run the job as a jar`,
    );
  }
  return command;
}

function define(conf: Configuration): JobDefinition {
  // Reading them here refuses a bad value in the client, before any task starts.
  for (const setting of [mapLines, reduceLines].flatMap((lines) =>
    Object.values<Setting<unknown>>({ ...lines }),
  ))
    conf.get(setting);

  const input = inputOf(conf);
  const mapper = commandOf('mapper', conf);
  const combiner = commandOf('combiner', conf);
  const reducer = commandOf('reducer', conf);
  const aggregates = reducer?.toLowerCase() === 'aggregate';
  const sortBy = comparatorOf(conf);
  const keepsOffsets = !mapper && input.keys === 'offsets';
  if (keepsOffsets && (combiner || aggregates || sortBy)) {
    throw illegalArgument("Without a mapper command the keys are the lines' offsets. Add: -mapper cat");
  }

  const lines = { key: TextSlice, value: TextSlice };
  const mapOutput = keepsOffsets ? { ...lines, key: Long } : lines;
  const sendsKeys = !(conf.get(ignoresMapKey) ?? !input.sendsKeys);
  // Which types meet is decided above, at run time, so the compiler cannot follow them.
  return {
    name: 'streamjob',
    conf: { [usesNewApi.key]: false },
    inputFormat: input.format,
    map: mapper && scriptMapper(mapper, sendsKeys),
    mapOutput,
    combine: aggregates ? aggregateCombiner : combiner && scriptCombiner(combiner),
    partitionBy: partitionerOf(conf),
    sortBy,
    reduce: aggregates ? aggregateReducer : reducer && scriptReducer(reducer),
    output: reducer && conf.get(reduceCount) > 0 ? lines : mapOutput,
    outputFormat: outputOf(conf),
  } as JobDefinition;
}

/** Hadoop Streaming. All that its command line says arrives in the configuration. */
export default { define } satisfies Job;
