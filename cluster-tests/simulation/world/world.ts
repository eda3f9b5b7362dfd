import { randomInt, seededRandom } from '../../../services/common/platform/random.ts';
import { Machine } from './machine.ts';
import { SimulatedNetwork } from './network.ts';
import { Timeline } from './timeline.ts';

const RUN_LIMIT_MS = 24 * 3_600_000;

/** Machines with a simulated clock, network and disk. All that happens in it follows from the seed. */
export class World {
  timeline = new Timeline();
  machines = new Map();
  powerLosses = 0;
  /** Everything that any process logged, and every fault. */
  trace = [];
  /** Called with each new line of the trace. */
  listeners = new Set();
  /** The faults that have struck. */
  reached = new Set();
  #fail;
  #failure = new Promise((resolve) => (this.#fail = resolve));

  constructor(seed) {
    this.random = seededRandom(seed);
    this.network = new SimulatedNetwork(this);
  }

  /** Plays a story to its end, and gives the first broken promise, if there is one. */
  play(story) {
    const fail = (error) => this.fail(`Uncaught: ${error.stack}`);
    process.on('uncaughtException', fail);
    const ending = this.within(RUN_LIMIT_MS, 'The run', story(this)).then(() => undefined, fail);
    return this.timeline
      .drive(Promise.race([this.#failure, ending]))
      .finally(() => process.off('uncaughtException', fail));
  }

  /** Ends the run. */
  fail(problem) {
    this.note('PROBLEM', problem);
    this.#fail(problem);
  }

  /** Work that takes longer counts as hung. */
  within(limitMs, what, work) {
    const timer = this.timeline.schedule(limitMs, () => this.fail(`${what} did not end in ${limitMs} ms`));
    return work.finally(() => timer.cancel());
  }

  machine(host) {
    if (!this.machines.has(host)) this.machines.set(host, new Machine(this, host));
    return this.machines.get(host);
  }

  sleep(delayMs) {
    return new Promise((resolve) => this.timeline.schedule(delayMs, resolve));
  }

  note(source, text, process) {
    this.trace.push({ at: this.timeline.now, source, text });
    for (const listener of this.listeners) listener(text, source, process);
  }

  /**
   * Puts a watcher among `watchers` until the moment when `isTime` holds, and then acts at once. False if the
   * moment does not come in time, or `tooLate` resolves first.
   */
  when(watchers, isTime, act, limitMs = 3000, tooLate) {
    return new Promise((resolve) => {
      const finish = (hasCome) => {
        watchers.delete(watcher);
        timer.cancel();
        resolve(hasCome);
      };
      const watcher = (...event) => {
        if (!isTime(...event)) return;
        finish(true);
        act(...event);
      };
      const timer = this.timeline.schedule(limitMs, () => finish(false));
      void tooLate?.then(() => finish(false));
      watchers.add(watcher);
    });
  }

  chance(probability) {
    return this.random.next() < probability;
  }

  /** An integer, both ends included. */
  between(low, high) {
    return low + randomInt(this.random, high - low + 1);
  }

  pick(items) {
    return items[randomInt(this.random, items.length)];
  }
}
