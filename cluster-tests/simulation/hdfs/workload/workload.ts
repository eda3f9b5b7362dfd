import { Wakeup } from '../../../../services/common/wakeup.ts';
import { changeFile, readFile } from './files.ts';
import { changeName } from './names.ts';

const ROLES = {
  writer1: changeFile,
  writer2: changeFile,
  reader: readFile,
  namer1: changeName,
  namer2: changeName,
};
const BURST_MS = 200;
/** Each unanswered call doubles the states that the namespace checker must keep. */
const MAX_ERRORS = 2;
const LAST_CALL_LIMIT_MS = 10 * 60_000;

/** Clients that work hard just after each `stir`, and ever more slowly through a long outage. */
export class Workload {
  errors = [];
  #stirredAt;
  #isOver = false;
  #thinkers = new Set();

  constructor(scene) {
    this.scene = scene;
    this.world = scene.world;
    this.stir();
    this.clients = Object.entries(ROLES).map(([host, step]) =>
      this.world.machine(host).execute('client', (process) => this.#work(process, step)),
    );
  }

  get writers() {
    return this.clients.slice(0, 2);
  }

  stir() {
    this.#stirredAt = this.world.timeline.now;
    for (const wakeup of this.#thinkers) wakeup.notify();
  }

  async finish() {
    await this.world.sleep(BURST_MS / 2);
    this.#isOver = true;
    this.stir();
    const ended = Promise.all(this.clients.map((process) => process.ended));
    await this.world.within(LAST_CALL_LIMIT_MS, "A client's call", ended);
  }

  async #work(process, step) {
    const { scene, world } = this;
    const wakeup = new Wakeup(process.clock);
    this.#thinkers.add(wakeup);
    const think = async () => {
      const since = this.#stirredAt;
      const quietMs = Math.max(0, world.timeline.now - since - BURST_MS);
      const timeoutMs = world.random.next() * ((step === changeFile ? 20 : 80) + 5 * quietMs);
      await wakeup.until(() => this.#isOver || since !== this.#stirredAt, { timeoutMs });
      await process.sleep(0);
    };
    const client = { scene, process, think, fs: scene.hdfs.connect(process) };
    for (let errors = 0; !this.#isOver && errors < MAX_ERRORS; await think()) {
      await step(client).catch((error) => {
        errors++;
        this.errors.push(`${process.name}: ${error.message}`);
        process.log.warn('Failed', error);
      });
    }
  }
}
