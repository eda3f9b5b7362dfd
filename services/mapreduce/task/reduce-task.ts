import type { Values } from '../api/job.ts';
import { stageOf, synchronous } from '../api/stages.ts';
import type { Attempt } from './attempt.ts';
import { shuffle } from './shuffle.ts';
import { Groups } from './sort/groups.ts';
import { orderingOf } from './sort/key-order.ts';
import { mergeRuns } from './sort/merge.ts';
import type { TaskOutput } from './task-output.ts';

export async function runReduce(attempt: Attempt, output: TaskOutput): Promise<void> {
  const { reduce, mapOutput, output: outputTypes = mapOutput } = attempt.definition;
  const { recorder } = attempt;
  const groups = await sortedGroups(attempt);
  const sink = await output.openMain(outputTypes);
  const groupCount = attempt.taskCounter('REDUCE_INPUT_GROUPS');
  const written = attempt.taskCounter('REDUCE_OUTPUT_RECORDS');
  const context = output.contextFor((key, value) => {
    sink.write(key, value);
    if (written.value++ < recorder.samples) recorder.addWritten(outputTypes, key, value);
  });

  /** Stops with true when there is output to write first. The hot loop stays out of any async function. */
  function reduceSome(reduceGroup: () => void): boolean {
    while (!output.isFull) {
      if (!groups.nextGroup()) return false;
      groupCount.value++;
      reduceGroup();
    }
    return true;
  }

  async function reduceAll(reduceGroup: () => void): Promise<void> {
    while (reduceSome(reduceGroup)) await output.flush();
  }

  function copyGroup(): void {
    while (groups.nextRecord()) {
      sink.copy(groups.records);
      if (written.value++ < recorder.samples) recorder.addCopied(groups.records);
    }
  }

  function* everyGroup(): Generator<[unknown, Values<unknown>]> {
    while (groups.nextGroup()) {
      groupCount.value++;
      yield [groups.readKey(), groups];
    }
  }

  if (!reduce) return reduceAll(copyGroup);
  if ('run' in reduce) return reduce.run(everyGroup(), context);
  const stage = stageOf(reduce, 'reduce');
  const state = await stage.setup?.(context);
  await reduceAll(() => synchronous(stage.each(groups.readKey(), groups, context, state), 'A reduce'));
  await stage.cleanup?.(context, state);
}

async function sortedGroups(attempt: Attempt): Promise<Groups> {
  const { reporter, definition } = attempt;
  const { mapOutput: types, sortBy, groupBy = sortBy } = definition;
  const runs = await shuffle(attempt);
  reporter.advance('sort', 0);
  const records = mergeRuns(runs, attempt.mergeOptions());

  const totalBytes = runs.reduce((sum, run) => sum + run.length, 0);
  const inputRecords = attempt.taskCounter('REDUCE_INPUT_RECORDS');
  let bytes = 0;
  return new Groups(records, {
    types,
    ordering: groupBy && orderingOf(groupBy, types.key),
    watcher: attempt.recorder,
    onRecords(count) {
      inputRecords.value += count;
      // Two bytes is the usual size of a record's header.
      bytes += 2 + records.value.end - records.key.position;
      if (reporter.isTimeToLook()) reporter.advance('reduce', Math.min(1, bytes / totalBytes));
    },
  });
}
