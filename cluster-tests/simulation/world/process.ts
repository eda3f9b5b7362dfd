import { messageOf } from '../../../services/common/errors.ts';
import { sleep } from '../../../services/common/platform/clock.ts';

const WALL_TIME_AT_START = Date.UTC(2027, 0, 1);

/** A program on a machine. Everything that it does starts from `run`, so it can be paused or killed anywhere. */
export class Process {
  /** Each event belongs to one process, and all that follows from it runs before the next event. */
  static current;

  isAlive = true;
  sockets = new Set();
  /** What came due while it was paused. */
  #backlog;
  #announceEnd;

  constructor(machine, name) {
    const { world } = machine;
    this.machine = machine;
    this.name = `${machine.host}/${name}`;
    /** Resolves to the exit code. */
    this.ended = new Promise((resolve) => (this.#announceEnd = resolve));
    const write = (text, cause) =>
      this.isAlive && world.note(this.name, cause ? `${text}: ${messageOf(cause)}` : text, this);
    this.log = { debug: write, info: write, warn: write, error: write };
    this.clock = {
      now: () => world.timeline.now,
      wallTime: () => WALL_TIME_AT_START + machine.clockErrorMs + Math.floor(world.timeline.now),
      after: (delayMs, action) => this.#after(delayMs, action),
      breathe: () => this.sleep(0),
    };
    this.platform = {
      clock: this.clock,
      random: world.random,
      network: world.network.viewFor(this),
      disk: machine.disk.viewFor(this),
    };
  }

  run(action) {
    if (!this.isAlive) return;
    if (this.#backlog) return void this.#backlog.push(action);
    Process.current = this;
    action();
  }

  sleep(delayMs) {
    return sleep(this.clock, delayMs);
  }

  /** As SIGSTOP. */
  pause() {
    this.#backlog ??= [];
  }

  resume() {
    for (const action of this.#backlog ?? []) this.#after(0, action);
    this.#backlog = undefined;
  }

  /** As `kill -9`: the disk keeps all that it wrote, and the kernel closes its sockets. */
  kill(exitCode = 137) {
    if (!this.isAlive) return;
    this.isAlive = false;
    this.machine.processes.delete(this);
    for (const socket of this.sockets) socket.hangUp();
    this.#announceEnd(exitCode);
  }

  #after(delayMs, action) {
    let isCancelled = false;
    const fire = () => isCancelled || action();
    const event = this.machine.world.timeline.schedule(delayMs, () => this.run(fire));
    return {
      cancel() {
        isCancelled = true;
        event.cancel();
      },
    };
  }
}
