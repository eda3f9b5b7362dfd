import { writeWhole } from '../../../services/common/fs/whole-file.ts';
import { YarnClient } from '../../../services/yarn/client/index.ts';
import { Observer } from '../hdfs/checkers/observer.ts';
import { capacityProblems } from '../jobs/checkers/capacity.ts';
import { INPUT, runJob } from '../jobs/client.ts';
import { SimulatedYarn } from '../jobs/cluster.ts';
import { expectedOutput, randomLines } from '../jobs/word-count.ts';
import { meterProcesses } from './meter.ts';

const IDLE_SECONDS = 3;
const SETTINGS = {
  'dfs.replication': 3,
  'dfs.namenode.heartbeat.recheck-interval': 0,
  'tusker.speculation.delay': '1h',
};

/**
 * Takes a large cluster through work that grows with its size, and reports each master's CPU time for each node.
 * A figure that grows with the size shows something quadratic.
 */
export async function simulateScale(world, workers, report) {
  const spentBy = meterProcesses();
  async function phase(title, masters, work) {
    const before = masters.map(spentBy);
    await work();
    for (const [index, name] of masters.entries()) {
      report(`${name}, ${title}: ${((spentBy(name) - before[index]) / workers).toFixed(2)} ms a node`);
    }
  }
  const yarn = new SimulatedYarn(world, { workers, settings: SETTINGS, slots: 2 });
  const { hdfs } = yarn;
  const observer = new Observer(hdfs);
  const admin = new YarnClient(hdfs.clientContext(observer.process));
  const both = ['namenode', 'resourcemanager'];
  const files = Array.from({ length: workers }, () => randomLines(world));

  await phase('start', both, () => yarn.start().then(() => world.sleep(100)));
  await phase(`${IDLE_SECONDS} s idle`, both, () => world.sleep(IDLE_SECONDS * 1000));
  await phase('write a file for each node', ['namenode'], () =>
    Promise.all(files.map((lines, index) => writeWhole(observer.fs, `${INPUT}/${index}`, lines.join('\n')))),
  );
  await phase('run a map for each node', ['resourcemanager', 'master'], async () => {
    await runJob({ world, yarn }, { output: '/out', reduces: 1, splitBytes: 1000, heard() {} });
    await observer.converge(() => capacityProblems(yarn, admin));
  });
  if (
    (await observer.read('/out/part-r-00000')).toString() !==
    `${expectedOutput(files.flat(), 1).join('\n')}\n`
  ) {
    world.fail('Job output: the counts are wrong');
  }
  await phase('restart', both, async () => {
    for (const daemon of [hdfs.namenode, yarn.resourceManager]) daemon.kill();
    await yarn.start();
    await observer.awaitHealing();
    await observer.converge(() => capacityProblems(yarn, admin));
  });
  for (const daemon of yarn.daemons) daemon.kill();
  await phase('lose 2% of the nodes, and repair', ['namenode'], async () => {
    for (const daemon of hdfs.datanodes.splice(0, Math.ceil(workers / 50))) daemon.kill();
    await observer.awaitHealing();
  });
}
