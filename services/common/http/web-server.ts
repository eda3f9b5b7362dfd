import { createServer, IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { clientGuard } from '../allowed-clients.ts';
import { bindHost } from '../config/core-settings.ts';
import type { DaemonContext } from '../daemon.ts';
import { bindServer, type Listener } from '../platform/network.ts';
import { foreignRequestGuard } from './foreign-requests.ts';
import { acceptRawUtf8Paths } from './raw-utf8-paths.ts';
import { refuseConnection } from './refuse-connection.ts';

/** Room for HDFS's longest path, percent-encoded. */
const MAX_HEADER_BYTES = 128 * 1024;
const IDLE_TIMEOUT_MS = 10 * 60_000;

/** Browsers say where a request comes from only to localhost and HTTPS. These cover the other names. */
const SAFETY_HEADERS = {
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'X-Frame-Options': 'SAMEORIGIN',
};

export function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}

/** Takes over a connection that asks for a WebSocket. */
export type UpgradeListener = (request: IncomingMessage, socket: Duplex, head: Buffer) => void;

/** Node takes any `Upgrade` header for an upgrade, but Java's HttpClient offers h2c with ordinary requests. */
class WebRequest extends IncomingMessage {
  get upgrade(): boolean {
    return this.headers.upgrade?.toLowerCase() === 'websocket';
  }

  set upgrade(_asParsed: unknown) {}
}

/** Every web port is opened here, so that none lacks the guards. */
export function startWebServer(
  { conf, log }: Pick<DaemonContext, 'conf' | 'log'>,
  port: number,
  handler: RequestListener,
  onUpgrade: UpgradeListener = (_, socket) => refuseConnection(socket, 404, 'This port has no WebSocket'),
): Promise<Listener> {
  const [refuseClient, refuseForeign] = [clientGuard(conf), foreignRequestGuard(conf)];
  const refusalFor = ({ socket, headers }: IncomingMessage): string | undefined =>
    refuseClient(socket.remoteAddress ?? '') ?? refuseForeign(headers);
  // An upload may take any time, so only silence ends a request.
  const options = { maxHeaderSize: MAX_HEADER_BYTES, requestTimeout: 0, noDelay: true };
  const server = createServer({ ...options, IncomingMessage: WebRequest }, (request, response) => {
    for (const [name, value] of Object.entries(SAFETY_HEADERS)) response.setHeader(name, value);
    const refusal = refusalFor(request);
    if (refusal) return sendText(response, 403, refusal);
    try {
      handler(request, response);
    } catch (error) {
      log.error(`${request.method} ${request.url} failed`, error);
      response.destroy();
    }
  });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => socket.destroy());
    const refusal = refusalFor(request);
    if (refusal) refuseConnection(socket, 403, refusal);
    else onUpgrade(request, socket, head);
  });
  acceptRawUtf8Paths(server);
  server.setTimeout(IDLE_TIMEOUT_MS);
  return bindServer(server, { host: conf.get(bindHost), port });
}

/** Loads a handler on the first request, so that a daemon whose pages nobody opens never pays for express. */
export function lazyHandler(load: () => Promise<RequestListener>): RequestListener {
  let loading: Promise<RequestListener> | undefined;
  return (request: IncomingMessage, response: ServerResponse) => {
    (loading ??= load())
      .then((handler) => handler(request, response))
      .catch((error: unknown) => response.destroy(error as Error));
  };
}
