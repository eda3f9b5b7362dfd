import { STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';

/** Answers a request for which Node makes no response object, and hangs up. */
export function refuseConnection(socket: Duplex, status: number, reason: string): void {
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nContent-Type: text/plain\r\nConnection: close`;
  socket.end(`${head}\r\n\r\n${reason}\n`, () => socket.destroy());
}
