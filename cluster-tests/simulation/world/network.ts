import { formatAddress } from '../../../services/common/address.ts';
import { bindFailed, connectFailed } from '../../../services/common/errors.ts';
import { Socket } from './socket.ts';

const FIRST_FREE_PORT = 40_000;
const RETRANSMIT_MS = 200;

/** TCP as programs see it: ordered, delayed, stalled by a partition and reset by a peer that has gone. */
export class SimulatedNetwork {
  /** Called with the socket and the buffers of each write, before they are sent. */
  watchers = new Set();
  /** Each gives the extra delay from one socket's host to its peer's: `Infinity` for a cut. */
  #obstacles = new Set();
  #listeners = new Map();
  #retries = [];
  #nextPort = FIRST_FREE_PORT;

  constructor(world) {
    this.world = world;
  }

  /** Gives the function that takes the obstacle away again. */
  obstruct(delayOf) {
    this.#obstacles.add(delayOf);
    return () => {
      this.#obstacles.delete(delayOf);
      this.retransmit();
    };
  }

  /** Mostly under a millisecond, with a long tail so that messages on different links overtake each other. */
  delay(local, remote) {
    if (!this.world.machine(remote.host).hasPower) return Infinity;
    let delayMs = 0.1 + 20 * this.world.random.next() ** 16;
    if (local.host !== remote.host) for (const delayOf of this.#obstacles) delayMs += delayOf(local, remote);
    return delayMs;
  }

  /** For what cannot get through now. */
  retryLater(action) {
    this.#retries.push(action);
  }

  retransmit() {
    const { timeline, random } = this.world;
    for (const action of this.#retries.splice(0)) timeline.schedule(random.next() * RETRANSMIT_MS, action);
  }

  viewFor(process) {
    const address = (port) => ({ host: process.machine.host, port: port || this.#nextPort++ });
    return {
      listen: async ({ port }, accept) => this.#listen(address(port), accept, process),
      connect: (remote, timeoutMs) => this.#connect(address(), remote, timeoutMs, process),
    };
  }

  #listen(address, accept, process) {
    const key = formatAddress(address);
    if (this.#listeners.get(key)?.process.isAlive) throw bindFailed(`Cannot listen on ${key}: it is in use`);
    this.#listeners.set(key, { accept, process });
    const close = async () => {
      this.#listeners.delete(key);
      for (const socket of process.sockets) if (socket.local.port === address.port) socket.destroy();
    };
    return { address, close };
  }

  #connect(local, remote, timeoutMs, process) {
    return new Promise((resolve, reject) => {
      let isOver = false;
      const fail = (reason) => {
        isOver = true;
        reject(connectFailed(`Cannot connect to ${formatAddress(remote)}: ${reason}`));
      };
      const timer = process.clock.after(timeoutMs, () => fail('no answer'));
      const arrive = () => {
        if (isOver) return;
        timer.cancel();
        const listener = this.#listeners.get(formatAddress(remote));
        if (!listener?.process.isAlive) return fail('Connection refused');
        const client = new Socket(process, local, remote, { allowHalfOpen: false });
        const server = new Socket(listener.process, remote, local, { allowHalfOpen: true });
        [client.peer, server.peer] = [server, client];
        listener.process.clock.after(0, () => listener.accept(server.connection));
        resolve(client.connection);
      };
      const dial = () => {
        const delayMs = this.delay(local, remote) + this.delay(remote, local);
        if (delayMs < Infinity) process.clock.after(delayMs, arrive);
        else if (!isOver) this.retryLater(dial);
      };
      dial();
    });
  }
}
