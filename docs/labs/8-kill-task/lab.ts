import type { Lab } from 'tusker';
import { accessLog, asText, hitsPerPage } from '../sample-data.ts';

const log = accessLog().slice(0, 2000);

export default {
  title: { en: 'Kill a task', zh: '杀掉一个任务' },
  async setUp(bench) {
    await bench.put('clean/monday', asText(log.slice(0, 1000)));
    await bench.put('clean/tuesday', asText(log.slice(1000)));
    await bench.put('damaged', asText(log.toSpliced(1234, 0, 'disk-full')));
  },
  async restore(bench) {
    const waiting = (await bench.jobs('stuck')).filter(({ finishedAt }) => !finishedAt);
    for (const { id } of waiting) await bench.shell(`mapred job -kill ${id}`);
  },
  checks: [
    {
      id: 'killed',
      title: {
        en: 'A job lost an attempt, and still gave the right result',
        zh: '作业损失了一次尝试，结果依然正确',
      },
      hint: {
        en: 'While stuck.ts waits, kill its first attempt with "mapred job -kill-task". Do not kill the job.',
        zh: '趁 stuck.ts 卡住时，用 "mapred job -kill-task" 杀掉它的第一次尝试，不要杀掉整个作业。',
      },
      async verify(bench) {
        await bench.expectOutput('survived', hitsPerPage(log));
        return (await bench.jobs('stuck')).some(
          ({ state, attempts }) => state === 'SUCCEEDED' && attempts.some((each) => each.state === 'KILLED'),
        );
      },
    },
    {
      id: 'gave-up',
      title: {
        en: 'You counted the attempts of a task that cannot succeed',
        zh: '数对了注定失败的任务的尝试次数',
      },
      hint: {
        en: 'Run fragile.ts as it is, then read "mapred job -history JOB".',
        zh: '原样运行 fragile.ts，再查看 "mapred job -history 作业号"。',
      },
      async verify(bench) {
        const count = Number(bench.answer('attempts'));
        return (await bench.jobs('fragile')).some(
          ({ state, attempts }) =>
            state === 'FAILED' && attempts.filter((each) => each.state === 'FAILED').length === count,
        );
      },
    },
    {
      id: 'mended',
      title: { en: 'The mended job counts the bad line and goes on', zh: '修复后的作业统计坏行并继续运行' },
      hint: {
        en: "For a line with no page: context.counter('lab', 'bad lines').increment()",
        zh: "遇到没有页面的行时：context.counter('lab', 'bad lines').increment()",
      },
      async verify(bench) {
        await bench.expectOutput('mended', hitsPerPage(log));
        return (await bench.jobs('fragile')).some(({ counters }) => counters.lab?.['bad lines'] === 1);
      },
    },
  ],
} satisfies Lab;
