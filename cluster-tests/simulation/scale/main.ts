import { World } from '../world/world.ts';
import { simulateScale } from './scenario.ts';

const workers = Number(process.argv[3]);
if (!Number.isInteger(workers) || workers < 10) {
  console.error('Usage: npm run simulate -- --nodes COUNT, with a count of 10 or more');
  process.exit(2);
}
Error.stackTraceLimit = 0;
const problem = await new World(1).play((world) => simulateScale(world, workers, console.log));
if (problem) console.error(problem);
process.exitCode = problem ? 1 : 0;
