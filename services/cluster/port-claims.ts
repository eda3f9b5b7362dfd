import { randomInt } from 'node:crypto';
import { createSocket, type Socket } from 'node:dgram';
import { isPortFree, LOOPBACK, type PortMap } from './ports.ts';

/** Below every system's range for outgoing connections, which could take a port between choice and use. */
const RANDOM_PORTS = { from: 20_000, to: 32_000 };

/**
 * Keeps other clusters from choosing a port whose daemon has yet to start, or has been killed. A claim is the UDP port
 * of the same number, which leaves the TCP port free and goes with this process, however that ends.
 */
export class PortClaims {
  private readonly sockets: Socket[] = [];

  /** Gives a free port to each of `ids` that `kept` lacks. */
  async choose(ids: readonly string[], kept: PortMap = {}): Promise<PortMap> {
    const ports = { ...kept };
    for (const id of ids) {
      while (ports[id] === undefined) {
        const candidate = randomInt(RANDOM_PORTS.from, RANDOM_PORTS.to);
        if (!Object.values(ports).includes(candidate) && (await this.take(candidate))) ports[id] = candidate;
      }
    }
    return ports;
  }

  /** False if the port is in use, or claimed. */
  async take(port: number): Promise<boolean> {
    return (await this.claim(port)) && isPortFree(port);
  }

  release(): void {
    for (const socket of this.sockets.splice(0)) socket.close();
  }

  private claim(port: number): Promise<boolean> {
    const socket = createSocket('udp4').unref();
    return new Promise((resolve) => {
      socket.once('error', () => socket.close(() => resolve(false)));
      socket.bind({ port, address: LOOPBACK, exclusive: true }, () => {
        this.sockets.push(socket);
        resolve(true);
      });
    });
  }
}
