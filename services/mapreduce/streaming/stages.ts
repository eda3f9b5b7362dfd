import type { DataInput } from '../../common/writables/index.ts';
import type { Context } from '../api/context.ts';
import type { RecordBlock } from '../api/input-format.ts';
import type { Reducer, Runner, Values } from '../api/job.ts';
import { LineWriter, lineReader, type Key } from './line-protocol.ts';
import { Script } from './script.ts';
import { mapLines, reduceLines } from './settings.ts';

/** About what the pipe to a script holds, so the script works on one batch while the next is made. */
const BATCH_BYTES = 128 * 1024;

export type LinesContext = Context<DataInput, DataInput>;

export function scriptMapper(
  command: string,
  sendsKeys: boolean,
): Runner<AsyncIterable<RecordBlock<Key, DataInput>>, LinesContext> {
  return {
    run(blocks, context) {
      const input = new LineWriter(context.conf, mapLines);
      const emit = lineReader(context.conf, mapLines, context);
      return new Script('mapper', command, context).run(
        async (send) => {
          for await (const block of blocks) {
            block.forEach((key, value) =>
              sendsKeys ? input.writeRecord(key, value) : input.writeValue(value),
            );
            if (input.length >= BATCH_BYTES) await send(input.drain());
          }
          await send(input.drain());
        },
        (lines) => (emit(lines), context.flush()),
      );
    },
  };
}

export function scriptReducer(command: string): Runner<Iterable<[Key, Values<DataInput>]>, LinesContext> {
  return {
    run(groups, context) {
      const input = new LineWriter(context.conf, reduceLines);
      const emit = lineReader(context.conf, reduceLines, context);
      let hasInput = false;
      return new Script('reducer', command, context).run(
        async (send) => {
          for (const [key, values] of groups) {
            hasInput = true;
            for (const value of values) {
              input.writeRecord(key, value);
              if (input.length >= BATCH_BYTES) await send(input.drain());
            }
          }
          await send(input.drain());
        },
        async (lines) => {
          // As in Hadoop, a reducer with no input has no output, whatever its script prints.
          if (hasInput) emit(lines);
          await context.flush();
        },
      );
    },
  };
}

/** One process for each partition of each spill. */
export function scriptCombiner(
  command: string,
): Reducer<DataInput, DataInput, DataInput, DataInput, LineWriter> {
  return {
    setup: ({ conf }) => new LineWriter(conf, reduceLines),
    each(key, values, _context, input) {
      for (const value of values) input.writeRecord(key, value);
    },
    cleanup(context, input) {
      if (input.length === 0) return;
      const emit = lineReader(context.conf, reduceLines, context);
      emit(new Script('combiner', command, context).runSync(input.drain()));
    },
  };
}
