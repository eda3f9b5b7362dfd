import { Duplex } from 'node:stream';
import { systemError } from './stored-tree.ts';

const END = null;

/** One end of a connection. */
export class Socket extends Duplex {
  peer;
  #unsent = [];
  #lastArrival = 0;
  #hasHungUp = false;

  constructor(process, local, remote, options) {
    super(options);
    this.process = process;
    this.local = local;
    this.remote = remote;
    this.connection = { stream: this, local, remote, holdProcess() {} };
    process.sockets.add(this);
  }

  hangUp() {
    if (!this.#hasHungUp) this.#send(END);
    this.#hasHungUp = true;
  }

  /** Whatever is on its way here is lost. */
  reset() {
    this.process.clock.after(0, () => this.destroy(systemError('ECONNRESET', 'read')));
  }

  _read() {}

  _writev(writes, done) {
    if (!this.process.isAlive) return;
    const buffers = writes.map(({ chunk }) => chunk);
    for (const watch of this.process.machine.world.network.watchers) watch(this, buffers);
    if (!this.process.isAlive) return;
    this.#send(Buffer.concat(buffers));
    done();
  }

  _final(done) {
    if (this.process.isAlive) this.hangUp();
    done();
  }

  _destroy(error, done) {
    if (this.process.sockets.delete(this)) this.hangUp();
    done(error);
  }

  #send(bytes) {
    if (this.#unsent.push(bytes) === 1) this.#transmit();
  }

  #transmit() {
    const { network, timeline } = this.process.machine.world;
    const delayMs = network.delay(this.local, this.remote);
    if (delayMs === Infinity) return network.retryLater(() => this.#transmit());
    // A little later than the last, so that rounding cannot swap the two.
    this.#lastArrival = Math.max(this.#lastArrival + 0.001, timeline.now + delayMs);
    const segments = this.#unsent.splice(0);
    timeline.schedule(this.#lastArrival - timeline.now, () => this.#arrive(segments));
  }

  #arrive(segments) {
    const { peer } = this;
    if (peer.process.isAlive && !peer.destroyed) {
      peer.process.run(() => segments.forEach((bytes) => peer.push(bytes)));
    } else if (segments[0] !== END) {
      peer.#refuse();
    }
  }

  /** The kernel answers data for a socket that is gone with a reset, behind all that the socket had sent. */
  #refuse() {
    const { network, timeline } = this.process.machine.world;
    const delayMs = this.process.machine.hasPower ? network.delay(this.local, this.remote) : Infinity;
    if (delayMs === Infinity || this.#unsent.length > 0) return network.retryLater(() => this.#refuse());
    timeline.schedule(Math.max(this.#lastArrival - timeline.now, 0) + delayMs, () => this.peer.reset());
  }
}
