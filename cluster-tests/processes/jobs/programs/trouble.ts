// WordCount in which chosen attempts misbehave: `-D trouble.m_000001_0=crash`, or `-D trouble.r_000000=hang`.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { defineJob, Int, sum, Text, tokenize } from 'tusker';

const mayGo = ({ conf }) => existsSync(join(conf.get('marks'), 'go'));

const BEHAVIOURS = {
  throw() {
    throw new Error('thrown on purpose');
  },
  stray() {
    void Promise.reject(new Error('nobody awaits this'));
    return setTimeout(60_000);
  },
  crash: () => process.kill(process.pid, 'SIGKILL'),
  exit: () => process.exit(0),
  hang() {
    for (;;);
  },
  /** Holds the thread for longer than the timeout, but says that it is alive. */
  toil(context) {
    const end = Date.now() + 1.5 * Number(context.conf.get('mapreduce.task.timeout'));
    while (Date.now() < end) context.progress();
  },
  /** Until the test makes the file `go`. */
  async wait(context) {
    while (!mayGo(context)) await setTimeout(20, context.progress());
  },
  dawdle: (context) => mayGo(context) || setTimeout(3000),
};

async function setup(context) {
  const [, task, number] = /_([mr]_\d+)_(\d+)$/.exec(context.attemptId);
  const { conf } = context;
  const mark = { pid: process.pid, host: conf.get('tusker.node.name'), job: conf.get('mapreduce.job.id') };
  writeFileSync(join(conf.get('marks'), `${task}_${number}`), JSON.stringify(mark));
  console.log(`hello from ${task}_${number}`);
  context.counter('trouble', 'tasks').increment();
  const [behaviour] = [`${task}_${number}`, task, task[0]].flatMap(
    (name) => conf.get(`trouble.${name}`) ?? [],
  );
  await BEHAVIOURS[behaviour]?.(context);
}

export default defineJob({
  mapOutput: { key: Text, value: Int },
  map: {
    setup,
    each(_offset, line, context) {
      for (const word of tokenize(line)) context.write(word, 1);
    },
  },
  reduce: { setup, each: sum },
});
