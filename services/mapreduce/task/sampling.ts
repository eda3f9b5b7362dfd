import { unsupported } from '../../common/errors.ts';
import type { Context, JobContext } from '../api/context.ts';
import { Counters } from '../api/counters.ts';
import type { InputSplit, RecordBlock } from '../api/input-format.ts';
import type { JobDefinition } from '../api/job.ts';
import type { RecordChoice, SamplingContext } from '../api/keys.ts';
import { inputFormatOf, mapBlocks } from './map-task.ts';
import { partitionContext } from './partitioning.ts';

type Blocks = ReturnType<ReturnType<typeof inputFormatOf>['read']>;

/** Lets a partitioner try the job's map on some of its input, in the client. */
export function samplingContext(
  definition: JobDefinition,
  job: JobContext,
  splits: readonly InputSplit[],
): SamplingContext<unknown> {
  return {
    ...partitionContext(definition, job),
    splitCount: splits.length,
    async mapSample(index, choice, onKey) {
      const context = rehearsalContext(job, index, splits[index], onKey);
      const blocks = inputFormatOf(definition).read(splits[index], context);
      await mapBlocks(definition, chosenRecords(blocks, choice), context);
    },
  };
}

async function* chosenRecords(
  blocks: Blocks,
  { isChosen, limit }: RecordChoice,
): AsyncGenerator<RecordBlock<unknown, unknown>> {
  let chosen = 0;
  for await (const block of blocks) {
    yield {
      progress: block.progress,
      forEach: (visit) =>
        block.forEach((key, value) => {
          if (chosen >= limit || !isChosen()) return;
          chosen++;
          visit(key, value);
        }),
    };
    if (chosen >= limit) return;
  }
}

/** Counters and named outputs go nowhere, since the real tasks will see the same records. */
function rehearsalContext(
  job: JobContext,
  partition: number,
  split: InputSplit,
  onKey: (key: unknown) => void,
): Context<unknown, unknown> {
  const counters = new Counters();
  const ignore = (): void => undefined;
  return {
    ...job,
    attemptId: 'sample',
    kind: 'map',
    partition,
    split,
    workDirectory: process.cwd(),
    signal: new AbortController().signal,
    counter: (group, name) => counters.get(group, name),
    setStatus: ignore,
    progress: ignore,
    cacheFile(name) {
      throw unsupported(
        `A sampler runs the map in the client, which has no cache file ${name}: give totalOrderPartitioner its cut points instead`,
      );
    },
    write: onKey,
    output: () => ({ write: ignore }),
    flush: () => Promise.resolve(),
  };
}
