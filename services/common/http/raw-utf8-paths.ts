import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { refuseConnection } from './refuse-connection.ts';

/**
 * Hadoop's Java WebHDFS client does not percent-encode non-ASCII paths, and Node's parser refuses them.
 * Such a request has no body, so it is encoded and parsed again, as the last one of its connection.
 */
export function acceptRawUtf8Paths(server: Server): void {
  server.on('clientError', (error: Error & { rawPacket?: Buffer }, socket: Socket) => {
    const head = error.rawPacket?.toString('latin1') ?? '';
    const [, requestLine, headers] = /^([A-Z]+ [!-~]*[\x80-\xff][^\r]*)\r\n(.*?\r\n)\r\n/s.exec(head) ?? [];
    if (requestLine === undefined) return refuseConnection(socket, 400, error.message);

    const encoded = requestLine.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
    const replay = new Duplex({
      read: () => undefined,
      write: (chunk: Buffer, _encoding, done) => void socket.write(chunk, done),
      final: (done) => void socket.end(done),
    });
    replay.on('close', () => socket.destroy());
    replay.push(
      `${encoded}\r\n${headers.replace(/^Connection:.*\r\n/im, '')}Connection: close\r\n\r\n`,
      'latin1',
    );
    server.emit('connection', Object.assign(replay, { remoteAddress: socket.remoteAddress }));
  });
}
