import { setTimeout as sleep } from 'node:timers/promises';
import { defineJob, Int, sum, Text } from 'tusker';

export default defineJob({
  name: 'stuck',
  conf: { 'mapreduce.map.speculative': false },
  mapOutput: { key: Text, value: Int },
  map: {
    each: (_offset, line, context) => context.write(line.split(' ')[1], 1),
    // The first map's first attempt does all its work, and then never finishes.
    // 第一个 map 的第一次尝试做完全部工作后，永远不结束。
    async cleanup(context) {
      while (context.attemptId.endsWith('_m_000000_0')) {
        context.progress();
        await sleep(500);
      }
    },
  },
  reduce: sum,
});
