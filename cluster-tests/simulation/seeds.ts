import { HDFS_FAULTS, hdfsFaultsAt, simulateHdfs } from './hdfs/scenario.ts';
import { JOB_FAULTS, simulateJobs } from './jobs/scenario.ts';
import { World } from './world/world.ts';

const SCENARIOS = { hdfs: simulateHdfs, jobs: simulateJobs };

export const FAULT_NAMES = [...HDFS_FAULTS, ...JOB_FAULTS].map(({ name }) => name);

/** Every third seed runs jobs. The scenario draws more faults at random. */
export function planOf(seed) {
  const jobTurn = Math.floor(seed / 3);
  return seed % 3 === 0
    ? { scenario: 'jobs', faults: [JOB_FAULTS[jobTurn % JOB_FAULTS.length]] }
    : { scenario: 'hdfs', faults: hdfsFaultsAt(seed - jobTurn) };
}

/** Gives the world as the run left it, and the first promise that was broken, if any. */
export async function playSeed(seed) {
  const world = new World(seed);
  const { scenario, faults } = planOf(seed);
  const problem = await world.play(() => SCENARIOS[scenario](world, faults));
  return { world, problem };
}
