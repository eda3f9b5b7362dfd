import { messageOf } from '../../../services/common/errors.ts';
import { sleep } from '../../../services/common/platform/clock.ts';
import { seededRandom } from '../../../services/common/platform/random.ts';
import { SimulatedDisk } from './disk.ts';
import { SimulatedNetwork } from './network.ts';
import { Timeline } from './timeline.ts';

/** Machines with a simulated clock, network and disk. All that happens in it follows from the seed. */
export class World {
  timeline = new Timeline();
  /** Everything that any process logged, and every fault. */
  trace = [];
  #machines = new Map();

  constructor(seed) {
    this.random = seededRandom(seed);
    this.network = new SimulatedNetwork(this.timeline, this.random);
    this.clock = this.timeline.clockFor({ alive: true });
  }

  machine(host) {
    if (!this.#machines.has(host)) this.#machines.set(host, new Machine(this, host));
    return this.#machines.get(host);
  }

  sleep(delayMs) {
    return sleep(this.clock, delayMs);
  }

  note(source, text) {
    this.trace.push(`${(this.timeline.now / 1000).toFixed(4)} ${source}: ${text}`);
  }
}

/** Runs one process at a time. */
class Machine {
  #life = { alive: false, onDeath: new Set() };

  constructor(world, host) {
    this.world = world;
    this.host = host;
    this.disk = new SimulatedDisk(world.timeline, world.random);
  }

  get isRunning() {
    return this.#life.alive;
  }

  /** The platform and the log of a new process. */
  boot() {
    const { world, host } = this;
    const life = (this.#life = { alive: true, onDeath: new Set() });
    const write = (text, cause) =>
      life.alive && world.note(host, cause ? `${text}: ${messageOf(cause)}` : text);
    const platform = {
      clock: world.timeline.clockFor(life),
      random: world.random,
      network: world.network.viewFor(host, life),
      disk: this.disk.viewFor(life),
    };
    return { platform, log: { debug: write, info: write, warn: write, error: write } };
  }

  /** As `kill -9`: the process never runs again, and the disk keeps all that it wrote. */
  kill(peersNoticeAfterMs = 0) {
    if (!this.#life.alive) return;
    this.#life.alive = false;
    for (const react of this.#life.onDeath) react(peersNoticeAfterMs);
  }

  losePower(downForMs) {
    this.kill(downForMs);
    this.disk.losePower();
  }
}
