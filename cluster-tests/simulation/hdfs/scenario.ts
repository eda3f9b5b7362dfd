import { World } from '../world/world.ts';
import { checkFiles, checkHealing } from './checker.ts';
import { injectFaults } from './faults.ts';
import { SimulatedHdfs } from './simulated-hdfs.ts';
import { writeFiles } from './workload.ts';

const WRITER_HOSTS = ['client1', 'client2'];
const FAULTS_PER_RUN = 4;
const RUN_LIMIT_MS = 30 * 60_000;

/** Writers work while faults strike; then the cluster must heal and keep every promise. */
export async function simulateHdfs(seed, prepare = () => {}) {
  const world = new World(seed);
  prepare(world);
  const hdfs = new SimulatedHdfs(world);
  const histories = [];
  const writers = new Map();
  let faultsAreOver = false;
  const restartWriter = (host) => {
    const directory = `/${host}-${histories.length}`;
    writers.set(
      host,
      writeFiles(world, hdfs.connect(host), directory, histories, () => faultsAreOver),
    );
  };

  async function story() {
    hdfs.startMissing();
    WRITER_HOSTS.forEach(restartWriter);
    const faults = await injectFaults(world, hdfs, {
      count: FAULTS_PER_RUN,
      writerHosts: WRITER_HOSTS,
      restartWriter,
    });
    faultsAreOver = true;
    await Promise.all(writers.values());
    const fs = hdfs.connect('checker');
    const problems = await checkHealing(world, fs);
    return problems.length > 0 ? problems : checkFiles(fs, histories, faults);
  }

  const problems = await world.timeline.drive(story(), RUN_LIMIT_MS).catch((error) => [error.stack]);
  return { problems: [...hdfs.daemonFailures, ...problems], histories, trace: world.trace };
}
