import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import { isCut, NO_FAULTS, type Faults } from '../faults.ts';
import { isKeeperPort } from '../keeper-protocol.ts';
import { Gate, type GateRules } from './gate.ts';

/** Applies the faults to every TCP socket that this process opens or accepts from now on, whatever the protocol. */
export class FaultySockets {
  private readonly sockets = new Map<Socket, Gate | undefined>();
  private readonly spentBreaks: Set<string>;
  private faults = NO_FAULTS;

  /** `dataPort` is given by a DataNode. A break that is older than this process was meant for another. */
  constructor(
    private readonly host: string,
    faults: Faults,
    private readonly dataPort?: number,
  ) {
    this.spentBreaks = new Set(faults.breaks.map(({ id }) => id));
    this.apply(faults);
    for (const channel of ['net.client.socket', 'net.server.socket']) {
      subscribe(channel, (message) => {
        const { socket } = message as { socket: Socket };
        this.track(socket.once('close', () => this.sockets.delete(socket)));
      });
    }
  }

  apply(faults: Faults): void {
    this.faults = faults;
    for (const [socket, gate] of this.sockets) {
      if (gate) gate.review();
      else this.track(socket);
    }
  }

  private track(socket: Socket): void {
    const { cuts, delays, breaks } = this.faults;
    const isCalm = cuts.length + delays.length + breaks.length === 0;
    this.sockets.set(socket, isCalm ? undefined : new Gate(socket, this.rulesFor(socket)));
  }

  private rulesFor(socket: Socket): GateRules {
    const { host } = this;
    const peer = (): string | undefined => {
      // A console on a node that is cut off can still reach the keepers.
      if (isKeeperPort(socket.remotePort)) return undefined;
      const address = socket.remoteAddress?.replace(/^::ffff:/, '');
      return (
        address && (this.faults.nodeAt[`${address}:${socket.remotePort}`] ?? this.faults.nodeAt[address])
      );
    };
    let received = 0;
    return {
      holdsOutput: () => isCut(this.faults, host, peer()),
      holdsInput: () => isCut(this.faults, peer(), host),
      outputDelayMs: () => this.faults.delays.find((each) => each.host === host)?.delayMs ?? 0,
      onInput: (byteCount) => {
        const armed = this.faults.breaks.find((each) => each.host === host && !this.spentBreaks.has(each.id));
        received = armed && socket.localPort === this.dataPort ? received + byteCount : 0;
        if (!armed || received <= armed.afterBytes) return;
        this.spentBreaks.add(armed.id);
        socket.destroy(new Error(`tusker chaos broke this pipeline after ${armed.afterBytes} bytes`));
      },
    };
  }
}
