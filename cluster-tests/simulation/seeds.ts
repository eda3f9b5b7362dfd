import { HDFS_FAULTS, simulateHdfs } from './hdfs/scenario.ts';
import { World } from './world/world.ts';

export const FAULT_NAMES = HDFS_FAULTS.map(({ name }) => name);

/** Gives the world as the run left it, and the first promise that was broken, if any. */
export async function playSeed(seed) {
  const world = new World(seed);
  const problem = await world.play(() => simulateHdfs(world, seed));
  return { world, problem };
}
