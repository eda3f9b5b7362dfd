import { setImmediate as afterPendingWork } from 'node:timers/promises';

const WALL_TIME_AT_START = Date.UTC(2027, 0, 1);

/** Simulated time. It moves only when nothing is left to run, and then straight to the next event. */
export class Timeline {
  now = 0;
  /** Latest first; events of one instant run in the order of their scheduling. */
  #events = [];

  schedule(delayMs, action) {
    const event = { at: this.now + Math.max(delayMs, 0), action };
    let low = 0;
    for (let high = this.#events.length; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.#events[middle].at > event.at) low = middle + 1;
      else high = middle;
    }
    this.#events.splice(low, 0, event);
    return {
      cancel: () => {
        const index = this.#events.indexOf(event);
        if (index >= 0) this.#events.splice(index, 1);
      },
    };
  }

  /** The clock of one process. Its timers die with it. */
  clockFor(life) {
    const after = (delayMs, action) => this.schedule(delayMs, () => life.alive && action());
    return {
      now: () => this.now,
      wallTime: () => WALL_TIME_AT_START + Math.floor(this.now),
      after,
      breathe: () => new Promise((resolve) => after(0, resolve)),
    };
  }

  /** Runs events until `work` settles. Work that takes longer than `limitMs` counts as hung. */
  async drive(work, limitMs) {
    const deadline = this.now + limitMs;
    let settled = false;
    const markSettled = () => (settled = true);
    work.then(markSettled, markSettled);
    for (await afterPendingWork(); !settled; await afterPendingWork()) {
      const event = this.#events.pop();
      if (!event || event.at > deadline)
        throw new Error(`Hung: still not done after ${limitMs} simulated ms`);
      this.now = event.at;
      event.action();
    }
    return work;
  }
}
