import { inspect } from 'node:util';
import { illegalArgument } from '../../common/errors.ts';
import type { JobContext } from '../api/context.ts';
import type { JobDefinition } from '../api/job.ts';
import type { PartitionContext, RawPartition } from '../api/keys.ts';
import { partitionOfHash } from '../api/partitioners.ts';
import { reduceCount } from '../api/settings.ts';
import { BY_KEY } from './sort/map-buffer.ts';

/** A record's reducer comes from `ofRecord`, or, if that says `BY_KEY`, from its serialised key. */
export interface Partitioning {
  readonly ofRecord: (key: unknown, value: unknown) => number;
  readonly ofKey: RawPartition;
}

export function partitionContext(
  { mapOutput, sortBy }: JobDefinition,
  { conf, fileSystems }: JobContext,
): PartitionContext<unknown> {
  const keyType = mapOutput.key;
  return { conf, fileSystems, partitions: conf.get(reduceCount), keyType, sortBy: sortBy ?? keyType };
}

export function partitioningOf(definition: JobDefinition, job: JobContext): Partitioning {
  const context = partitionContext(definition, job);
  const { partitions } = context;
  const partitioner = definition.partitionBy ?? context.keyType;
  const checked = (partition: number): number => {
    if (partition >= 0 && partition < partitions && (partition | 0) === partition) return partition;
    throw illegalArgument(
      `Illegal partition ${inspect(partition)}: the job's reducers are 0 to ${partitions - 1}`,
    );
  };
  const first = (): number => 0;
  const byKey = (): number => BY_KEY;

  // As in Hadoop, a single reducer gets everything, whatever the partitioner would say.
  if (partitions === 1) return { ofRecord: first, ofKey: first };
  if (typeof partitioner === 'function') {
    return { ofRecord: (key, value) => checked(partitioner(key, value, partitions)), ofKey: first };
  }
  if ('hash' in partitioner) {
    return { ofRecord: byKey, ofKey: (key) => partitionOfHash(partitioner.hash(key), partitions) };
  }
  const partitionOf = partitioner.open(context);
  return { ofRecord: byKey, ofKey: (key) => checked(partitionOf(key)) };
}
