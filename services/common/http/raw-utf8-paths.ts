import type { Server } from 'node:http';
import { Duplex } from 'node:stream';

const BAD_REQUEST = 'HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\n';

/**
 * Hadoop's Java WebHDFS client does not percent-encode non-ASCII paths, and Node's parser refuses them.
 * Such a request has no body, so it is encoded and parsed again, as the last one of its connection.
 */
export function acceptRawUtf8Paths(server: Server): void {
  server.on('clientError', (error: Error & { rawPacket?: Buffer }, socket: Duplex) => {
    const head = error.rawPacket?.toString('latin1') ?? '';
    const [, requestLine, headers] = /^([A-Z]+ [!-~]*[\x80-\xff][^\r]*)\r\n(.*?\r\n)\r\n/s.exec(head) ?? [];
    if (requestLine === undefined) return void socket.end(BAD_REQUEST, () => socket.destroy());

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
    server.emit('connection', replay);
  });
}
