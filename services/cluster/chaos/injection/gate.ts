import type { Socket } from 'node:net';

/** Asked anew whenever bytes are about to pass. */
export interface GateRules {
  holdsOutput(): boolean;
  holdsInput(): boolean;
  outputDelayMs(): number;
  onInput(byteCount: number): void;
}

/**
 * Holds back a live socket's bytes as a broken link does: in order, with backpressure, and with nothing lost
 * once the link is back. It shadows the socket's own stream methods, so a socket without a gate pays nothing.
 */
export class Gate {
  private readonly arrived: (Buffer | null)[] = [];
  private readonly deliver: Socket['push'];
  /** A stream has only one write under way. */
  private departing?: () => void;
  private delayed?: { readonly timer: NodeJS.Timeout; readonly send: () => void };

  constructor(
    private readonly socket: Socket,
    private readonly rules: GateRules,
  ) {
    this.deliver = socket.push.bind(socket);
    socket.push = (chunk: Buffer | null) => this.arrive(chunk);
    socket._write = this.gated(socket._write.bind(socket));
    socket._writev = this.gated(socket._writev!.bind(socket));
    socket._final = this.gated(socket._final.bind(socket));
    socket.on('connect', () => this.review()).on('close', () => this.review());
  }

  /** Lets through whatever the rules allow by now. */
  review(): void {
    const { socket, rules } = this;
    // A delay may be an hour long, and must not outlast the fault or the socket.
    if (this.delayed && (socket.destroyed || rules.outputDelayMs() === 0)) this.sendDelayed();
    const { departing } = this;
    if (departing && (socket.destroyed || !(socket.connecting || rules.holdsOutput()))) {
      this.departing = undefined;
      const delayMs = socket.destroyed ? 0 : rules.outputDelayMs();
      if (delayMs > 0)
        this.delayed = { timer: setTimeout(() => this.sendDelayed(), delayMs), send: departing };
      else departing();
    }
    if (!socket.destroyed && !rules.holdsInput())
      for (const chunk of this.arrived.splice(0)) this.deliver(chunk);
  }

  private sendDelayed(): void {
    const { delayed } = this;
    this.delayed = undefined;
    clearTimeout(delayed?.timer);
    delayed?.send();
  }

  private arrive(chunk: Buffer | null): boolean {
    if (chunk) this.rules.onInput(chunk.length);
    if (this.socket.destroyed) return false;
    if (!this.rules.holdsInput()) return this.deliver(chunk);
    this.arrived.push(chunk);
    return false;
  }

  private gated<Args extends unknown[]>(send: (...args: Args) => void): (...args: Args) => void {
    return (...args) => {
      this.departing = () => send(...args);
      this.review();
    };
  }
}
