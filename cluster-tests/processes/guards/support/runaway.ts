// A job whose one map misbehaves in the way that `-D runaway=NAME` chooses.
import { appendFileSync } from 'node:fs';
import { defineJob, generatedInput, Int, Text, type Context } from 'tusker';

const MEGABYTE = 'x'.repeat(2 ** 20);

/** Enough to be noticed, and then it waits, so that a broken guard cannot harm the machine that tests it. */
function repeatThenWait(times: number, action: () => unknown): void {
  for (let done = 0; done < times; done++) action();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}

const held: unknown[] = [];
const WAYS: Record<string, (context: Context<string, number>) => void> = {
  heap: () => repeatThenWait(1000, () => held.push(new Array(2 ** 17).fill(0.5))),
  buffers: () => repeatThenWait(300, () => held.push(Buffer.from(MEGABYTE))),
  loop() {
    for (;;);
  },
  flood: () => repeatThenWait(20, () => console.log(MEGABYTE)),
  files: () => repeatThenWait(80, () => appendFileSync('hoard', MEGABYTE)),
  spills: (context) => repeatThenWait(90, () => context.write(MEGABYTE, 1)),
};

export default defineJob((conf) =>
  defineJob({
    inputFormat: generatedInput(1, 1),
    mapOutput: { key: Text, value: Int },
    map: (_number, _nothing, context) => WAYS[conf.get('runaway')!](context),
  }),
);
