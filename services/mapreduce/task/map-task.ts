import { illegalArgument } from '../../common/errors.ts';
import type { Context } from '../api/context.ts';
import type { InputFormat, RecordBlock } from '../api/input-format.ts';
import type { JobDefinition } from '../api/job.ts';
import { reduceCount } from '../api/settings.ts';
import { stageOf, synchronous } from '../api/stages.ts';
import { textInput } from '../formats/text-input.ts';
import type { Attempt } from './attempt.ts';
import { Collector } from './collector.ts';
import type { TaskOutput } from './task-output.ts';

export function inputFormatOf(definition: JobDefinition): InputFormat<unknown, unknown> {
  return definition.inputFormat ?? textInput();
}

export async function runMap(attempt: Attempt, output: TaskOutput): Promise<void> {
  const { definition, context, recorder } = attempt;
  const blocks = readSplit(attempt, output);
  if (context.conf.get(reduceCount) > 0) {
    const collector = new Collector(attempt, output);
    await mapBlocks(
      definition,
      blocks,
      output.contextFor((key, value) => collector.write(key, value)),
    );
    return collector.close();
  }
  const sink = await output.openMain(definition.mapOutput);
  const records = attempt.taskCounter('MAP_OUTPUT_RECORDS');
  const write = (key: unknown, value: unknown): void => {
    sink.write(key, value);
    if (records.value++ < recorder.samples) recorder.addWritten(sink.types, key, value);
  };
  await mapBlocks(definition, blocks, output.contextFor(write));
}

export async function mapBlocks(
  { map = (key, value, context) => context.write(key, value) }: JobDefinition,
  blocks: AsyncIterable<RecordBlock<unknown, unknown>>,
  context: Context<unknown, unknown>,
): Promise<void> {
  if ('run' in map) return map.run(blocks, context);
  const stage = stageOf(map, 'map');
  const state = await stage.setup?.(context);
  const visit = (key: unknown, value: unknown): void =>
    synchronous(stage.each(key, value, context, state), 'A map');
  for await (const block of blocks) block.forEach(visit);
  await stage.cleanup?.(context, state);
}

/** The split's records, counted as they are visited. Between blocks, the task's output is written out. */
async function* readSplit(
  attempt: Attempt,
  output: TaskOutput,
): AsyncGenerator<RecordBlock<unknown, unknown>> {
  const { definition, context, reporter, recorder } = attempt;
  if (!context.split) throw illegalArgument(`The map ${context.attemptId} has no split`);
  const records = attempt.taskCounter('MAP_INPUT_RECORDS');
  for await (const block of inputFormatOf(definition).read(context.split, context)) {
    yield {
      progress: block.progress,
      forEach: (visit) =>
        block.forEach((key, value) => {
          if (records.value++ < recorder.samples) recorder.addRead(key, value);
          visit(key, value);
          if (reporter.isTimeToLook()) reporter.beat();
        }),
    };
    reporter.advance('map', block.progress);
    context.signal.throwIfAborted();
    if (output.isFull) await output.flush();
  }
}
