import { Duplex } from 'node:stream';
import { formatAddress } from '../../../services/common/address.ts';
import { bindFailed, connectFailed } from '../../../services/common/errors.ts';

const FIRST_FREE_PORT = 40_000;
const RETRANSMIT_MS = 200;

/** TCP as programs see it: ordered, delayed, stalled by a partition and reset by a peer that has gone. */
export class SimulatedNetwork {
  #listeners = new Map();
  #cutLinks = new Set();
  #nextPort = FIRST_FREE_PORT;

  constructor(timeline, random) {
    this.timeline = timeline;
    this.random = random;
  }

  /** One way: call it twice for both. */
  cut(fromHost, toHost) {
    this.#cutLinks.add(`${fromHost}>${toHost}`);
  }

  heal() {
    this.#cutLinks.clear();
  }

  /** The network as one process on `host` sees it. */
  viewFor(host, life) {
    return {
      listen: async ({ port }, accept) =>
        this.#listen({ host, port: port || this.#nextPort++ }, accept, life),
      connect: (remote, timeoutMs) =>
        this.#connect({ host, port: this.#nextPort++ }, remote, timeoutMs, life),
    };
  }

  #listen(address, accept, life) {
    const key = formatAddress(address);
    if (this.#listeners.get(key)?.life.alive) throw bindFailed(`Cannot listen on ${key}: the port is in use`);
    const accepted = new Set();
    this.#listeners.set(key, { accept, life, accepted });
    const close = async () => {
      this.#listeners.delete(key);
      for (const stream of accepted) stream.destroy();
    };
    return { address, close };
  }

  #connect(local, remote, timeoutMs, life) {
    return new Promise((resolve, reject) => {
      const fail = (reason) =>
        life.alive && reject(connectFailed(`Cannot connect to ${formatAddress(remote)}: ${reason}`));
      if (this.#isCut(local.host, remote.host) || this.#isCut(remote.host, local.host)) {
        this.timeline.schedule(timeoutMs, () => fail('no answer'));
        return;
      }
      this.timeline.schedule(this.#latency(), () => {
        const listener = this.#listeners.get(formatAddress(remote));
        if (!life.alive || !listener?.life.alive) return fail('Connection refused');
        const ends = {};
        ends.client = this.#endpoint(local, remote, life, () => ends.server);
        ends.server = this.#endpoint(remote, local, listener.life, () => ends.client);
        const { stream } = ends.server;
        stream.allowHalfOpen = true;
        listener.accepted.add(stream.on('close', () => listener.accepted.delete(stream)));
        listener.accept(ends.server);
        resolve(ends.client);
      });
    });
  }

  #endpoint(local, remote, life, peer) {
    const send = this.#orderedLink(local.host, remote.host);
    const toPeer = (deliver) => send(() => peer().life.alive && deliver(peer().stream));
    const hangUp = () => toPeer((stream) => stream.push(null));
    const stream = new Duplex({
      allowHalfOpen: false,
      read() {},
      writev(chunks, done) {
        if (!life.alive) return;
        const bytes = Buffer.concat(chunks.map(({ chunk }) => chunk));
        send(() => {
          const isHeard = peer().life.alive && !peer().stream.destroyed;
          if (isHeard) peer().stream.push(bytes);
          if (life.alive)
            done(isHeard ? undefined : Object.assign(new Error('write EPIPE'), { code: 'EPIPE' }));
        });
      },
      final(done) {
        hangUp();
        done();
      },
      destroy(error, done) {
        life.onDeath.delete(hangUpPolitely);
        hangUp();
        done(error);
      },
    });
    // The kernel closes the sockets of a killed process; a machine without power says nothing until it is back.
    const hangUpPolitely = (silentForMs) => this.timeline.schedule(silentForMs, hangUp);
    life.onDeath.add(hangUpPolitely);
    return { stream, local, remote, life, holdProcess() {} };
  }

  #orderedLink(fromHost, toHost) {
    const queue = [];
    const deliverNext = () => {
      if (this.#isCut(fromHost, toHost)) return this.timeline.schedule(RETRANSMIT_MS, deliverNext);
      queue[0]();
      queue.shift();
      if (queue.length > 0) this.timeline.schedule(this.#latency(), deliverNext);
    };
    return (deliver) => {
      if (queue.push(deliver) === 1) this.timeline.schedule(this.#latency(), deliverNext);
    };
  }

  #isCut(fromHost, toHost) {
    return this.#cutLinks.has(`${fromHost}>${toHost}`);
  }

  /** Mostly under a millisecond, with a long tail so that messages on different links overtake each other. */
  #latency() {
    return 0.1 + 40 * this.random.next() ** 12;
  }
}
