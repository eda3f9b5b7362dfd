import type { Lab, Workbench } from 'tusker';
import { accessLog, asText, hitsPerPage, MIB } from '../sample-data.ts';

const TASK_COUNTERS = 'org.apache.hadoop.mapreduce.TaskCounter';

const log = accessLog();

/** The task counters of each run that succeeded, and its number of maps. */
async function runs(bench: Workbench): Promise<Record<string, number>[]> {
  const jobs = (await bench.jobs('hits per page')).filter(({ state }) => state === 'SUCCEEDED');
  return jobs.map(({ counters, tasks }) => ({ ...counters[TASK_COUNTERS], maps: tasks.map }));
}

export default {
  title: { en: 'Inside the shuffle', zh: '深入 Shuffle' },
  setUp: (bench) => bench.put('access.log', asText(log), { blockSize: MIB }),
  checks: [
    {
      id: 'plain',
      title: { en: 'You measured a run without a combiner', zh: '测量了不带 Combiner 的运行' },
      hint: {
        en: 'Run hits.ts as it is. The counters give "Reduce shuffle bytes"; each split has one map.',
        zh: '原样运行 hits.ts。计数器中有 "Reduce shuffle bytes"；每个分片对应一个 map。',
      },
      async verify(bench) {
        const [maps, bytes] = ['maps', 'shuffle-bytes-plain'].map((key) => Number(bench.answer(key)));
        return (await runs(bench)).some(
          (run) => !run.COMBINE_INPUT_RECORDS && run.maps === maps && run.REDUCE_SHUFFLE_BYTES === bytes,
        );
      },
    },
    {
      id: 'spills',
      title: { en: 'A small sort buffer spilled more than once', zh: '较小的排序缓冲区发生了多次溢写' },
      hint: {
        en: 'Before adding the combiner, run with -D mapreduce.task.io.sort.mb=1 and one split of 4m.',
        zh: '在添加 Combiner 之前，用 -D mapreduce.task.io.sort.mb=1 和一个 4m 的分片运行。',
      },
      verify: async (bench) =>
        (await runs(bench)).some((run) => run.SPILLED_RECORDS > run.MAP_OUTPUT_RECORDS && run.maps === 1),
    },
    {
      id: 'combiner',
      title: { en: 'You measured what a combiner saves', zh: '测量了 Combiner 节省的数据量' },
      hint: {
        en: 'Add "combine: sum" to the job, and run it again.',
        zh: '在作业中加上 "combine: sum"，再运行一次。',
      },
      async verify(bench) {
        const bytes = Number(bench.answer('shuffle-bytes-combined'));
        return (await runs(bench)).some(
          (run) => run.COMBINE_INPUT_RECORDS > 0 && run.REDUCE_SHUFFLE_BYTES === bytes,
        );
      },
    },
    {
      id: 'partitioner',
      title: {
        en: 'The first reducer has /docs, and the second /shop',
        zh: '第一个 reducer 得到 /docs，第二个得到 /shop',
      },
      hint: {
        en: "partitionBy takes a key and gives a reducer's number, from 0.",
        zh: 'partitionBy 接收一个键，返回 reducer 的编号（从 0 开始）。',
      },
      async verify(bench) {
        await bench.expectOutput('sections', hitsPerPage(log));
        const parts = await bench.parts('sections');
        return parts.every((lines, index) =>
          lines.every((line) => line.startsWith(['/docs', '/shop'][index])),
        );
      },
    },
  ],
} satisfies Lab;
