import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { formatAddress, type Address } from '../address.ts';
import { bindFailed, connectFailed, systemCodeOf } from '../errors.ts';

export interface Connection {
  /** Whoever holds the connection must listen for `error`; a `ByteReader` does. */
  readonly stream: Duplex;
  readonly local: Address;
  readonly remote: Address;
  /** Whether the open connection keeps the process alive. Pools switch it off for idle ones. */
  holdProcess(hold: boolean): void;
}

export interface Listener {
  readonly address: Address;
  /** Also ends the connections that it accepted. */
  close(): Promise<void>;
}

export interface Network {
  /**
   * Port 0 takes any free port. A taken port rejects with `bindFailed`. A caller that has finished sending may
   * still wait for replies, so an accepted connection stays open until its holder closes it.
   */
  listen(address: Address, accept: (connection: Connection) => void): Promise<Listener>;
  /** Rejects with `connectFailed`, at the latest after `timeoutMs`. */
  connect(address: Address, timeoutMs: number): Promise<Connection>;
}

const PENDING_CONNECTIONS = 4096;

const withoutIpv6Mapping = (host = ''): string => host.replace(/^::ffff:/, '');

function toConnection(socket: Socket): Connection {
  return {
    stream: socket,
    local: { host: withoutIpv6Mapping(socket.localAddress), port: socket.localPort ?? 0 },
    remote: { host: withoutIpv6Mapping(socket.remoteAddress), port: socket.remotePort ?? 0 },
    holdProcess: (hold) => void (hold ? socket.ref() : socket.unref()),
  };
}

/** Binds any Node server, an HTTP one too. */
export function bindServer(server: Server, address: Address): Promise<Listener> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket: Socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });
  const close = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(() => resolve());
      for (const socket of sockets) socket.destroy();
    });
  return new Promise((resolve, reject) => {
    server.on('error', (cause) => {
      const reason = systemCodeOf(cause) === 'EADDRINUSE' ? 'the port is already in use' : cause.message;
      reject(bindFailed(`Cannot listen on ${formatAddress(address)}: ${reason}`, { cause }));
    });
    server.listen({ ...address, backlog: PENDING_CONNECTIONS }, () => {
      resolve({ address: { host: address.host, port: (server.address() as AddressInfo).port }, close });
    });
  });
}

export const systemNetwork: Network = {
  listen(address, accept) {
    const server = createServer({ noDelay: true, allowHalfOpen: true }, (socket) =>
      accept(toConnection(socket)),
    );
    return bindServer(server, address);
  },

  connect(address, timeoutMs) {
    return new Promise((resolve, reject) => {
      const socket = connect({ ...address, noDelay: true });
      const timeout = setTimeout(() => socket.destroy(new Error('no answer')), timeoutMs);
      socket.once('error', (cause) => {
        clearTimeout(timeout);
        const reason = systemCodeOf(cause) === 'ECONNREFUSED' ? 'Connection refused' : cause.message;
        reject(connectFailed(`Cannot connect to ${formatAddress(address)}: ${reason}`, { cause }));
      });
      socket.once('connect', () => {
        clearTimeout(timeout);
        resolve(toConnection(socket));
      });
    });
  },
};
