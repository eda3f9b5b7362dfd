import { tokenize, type Lab } from 'tusker';
import { asText, tally } from '../sample-data.ts';

const POEM = [
  'one herd walks to one river',
  'the old cow knows the way',
  'the calf learns the way',
  'and the river waits',
];

export default {
  title: { en: 'A first cluster', zh: '第一个集群' },
  setUp: (bench) => bench.putLocal('poem.txt', asText(POEM)),
  checks: [
    {
      id: 'datanodes',
      title: { en: 'You counted the live DataNodes', zh: '数对了存活的 DataNode' },
      hint: { en: 'Read "hdfs dfsadmin -report".', zh: '查看 "hdfs dfsadmin -report" 的输出。' },
      verify: async (bench) => Number(bench.answer('datanodes')) === (await bench.dataNodes('LIVE')).length,
    },
    {
      id: 'upload',
      title: { en: 'The poem is in HDFS', zh: '诗已上传到 HDFS' },
      hint: {
        en: 'Make the directory input with -mkdir, then -put the unchanged poem.txt in it.',
        zh: '先用 -mkdir 建立 input 目录，再用 -put 上传未经修改的 poem.txt。',
      },
      verify: async (bench) => (await bench.read('input/poem.txt')) === asText(POEM),
    },
    {
      id: 'wordcount',
      title: { en: 'A job counted its words', zh: '作业统计出了词频' },
      hint: {
        en: 'Run the wordcount example. To run it again, first remove the output with -rm -r.',
        zh: '运行 wordcount 示例。重新运行前，先用 -rm -r 删除输出目录。',
      },
      verify: (bench) => bench.expectOutput('output', tally(POEM.flatMap(tokenize))),
    },
    {
      id: 'commonest',
      title: { en: 'You found the commonest word', zh: '找到了出现最多的词' },
      hint: { en: 'Pipe the output through "sort -k2,2nr".', zh: '把输出交给 "sort -k2,2nr" 排序。' },
      verify: (bench) => bench.answer('commonest') === 'the',
    },
  ],
} satisfies Lab;
