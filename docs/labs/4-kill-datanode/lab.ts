import type { Lab, Workbench } from 'tusker';
import { accessLog, asText, MIB } from '../sample-data.ts';

/** The hosts of each block's replicas. */
type Holders = (readonly string[])[];

const log = asText(accessLog());

const holdersNow = async (bench: Workbench): Promise<Holders> =>
  (await bench.fs.blockLocations(bench.path('access.log'))).map(({ hosts }) => hosts);

async function lostReplicas(bench: Workbench, atFirst: Holders): Promise<number> {
  const dead = await bench.dataNodes('DEAD');
  return atFirst.flat().filter((host) => dead.includes(host)).length;
}

export default {
  title: { en: 'Kill a DataNode', zh: '杀掉一个 DataNode' },
  async setUp(bench) {
    await bench.put('access.log', log, { blockSize: MIB, replication: 2 });
    return holdersNow(bench);
  },
  restore: (bench) => bench.shell('tusker chaos heal; tusker chaos wait ready'),
  checks: [
    {
      id: 'dead',
      title: { en: 'A DataNode that held a replica is dead', zh: '一个存有副本的 DataNode 已死亡' },
      hint: {
        en: 'Kill one that fsck -locations names, and wait until the NameNode misses its heartbeats.',
        zh: '杀掉 fsck -locations 列出的某个节点，并等到 NameNode 发现它的心跳中断。',
      },
      verify: async (bench, atFirst) => (await lostReplicas(bench, atFirst)) > 0,
    },
    {
      id: 'healed',
      title: {
        en: 'Each block has two replicas again, and no byte is lost',
        zh: '每块又有了两个副本，且没有丢失数据',
      },
      hint: {
        en: 'A new replica needs a live node that lacks one. Have you added a third worker?',
        zh: '新副本需要一个还没有该块的存活节点。你添加第三个工作节点了吗？',
      },
      verify: async (bench, atFirst) =>
        (await lostReplicas(bench, atFirst)) > 0 &&
        (await holdersNow(bench)).every((hosts) => hosts.length >= 2) &&
        (await bench.read('access.log')) === log,
    },
    {
      id: 'copies',
      title: { en: 'You counted the replicas that were made again', zh: '数对了重新复制的副本' },
      hint: {
        en: 'One for each block of access.log that the dead node held.',
        zh: '死亡节点上原有 access.log 的几块，就要复制几个。',
      },
      verify: async (bench, atFirst) =>
        Number(bench.answer('copies')) === (await lostReplicas(bench, atFirst)),
    },
  ],
} satisfies Lab<Holders>;
