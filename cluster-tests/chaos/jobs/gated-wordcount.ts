import { setTimeout as delay } from 'node:timers/promises';
import { Int, Text, defineJob, sum } from 'tusker';

export default defineJob({
  name: 'gated word count',
  mapOutput: { key: Text, value: Int },
  map: {
    async setup({ conf, fileSystems, partition }) {
      const { fs, path } = await fileSystems.resolve(conf.get('gate'));
      await fs.mkdirs(`${path}/started/${partition}/${JSON.parse(process.env.TUSKER_FAULTS)[0]}`);
      while (!(await fs.status(`${path}/open/${partition}`))) await delay(100);
    },
    each: (_offset, word, context) => context.write(word, 1),
  },
  reduce: sum,
});
