import { SimulatedDisk } from './disk.ts';
import { Process } from './process.ts';

export class Machine {
  processes = new Set();
  hasPower = true;
  /** How far its wall clock is off. */
  clockErrorMs = 0;

  constructor(world, host) {
    this.world = world;
    this.host = host;
    this.disk = new SimulatedDisk(world);
  }

  /** Starts a process, which lives until it is killed. */
  spawn(name, main = () => {}) {
    const process = new Process(this, name);
    this.processes.add(process);
    process.clock.after(0, () => main(process));
    return process;
  }

  /** Starts a process that exits when `main` is done. */
  execute(name, main) {
    return this.spawn(name, (process) => main(process).then(() => process.kill(0)));
  }

  /** Peers hear nothing, until they send to the restarted machine and are reset. */
  losePower() {
    this.hasPower = false;
    for (const process of this.processes) {
      process.sockets.clear();
      process.kill();
    }
    this.disk.tree.losePower(this.world.random);
    this.world.powerLosses++;
  }

  restorePower() {
    this.hasPower = true;
    this.world.network.retransmit();
  }
}
