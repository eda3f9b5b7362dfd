// What task code learns from Node's globals, for whichever simulated process is running.
import { Process } from '../process.ts';

export const performance = { now: () => Process.current.clock.now() };

export const process = {
  get env() {
    return Process.current.environment;
  },
  cwd: () => Process.current.environment.PWD,
  cpuUsage: () => ({ user: 0, system: 0 }),
  memoryUsage: { rss: () => 0 },
  /** An uncaught error ends the whole run instead. */
  on() {},
};
