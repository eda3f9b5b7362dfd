import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import { bindHost } from '../config/core-settings.ts';
import type { DaemonContext } from '../daemon.ts';
import { bindServer, type Listener } from '../platform/network.ts';
import { foreignRequestGuard } from './foreign-requests.ts';
import { acceptRawUtf8Paths } from './raw-utf8-paths.ts';

/** Room for HDFS's longest path, percent-encoded. */
const MAX_HEADER_BYTES = 128 * 1024;
const IDLE_TIMEOUT_MS = 10 * 60_000;

export function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'Content-Type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}

export function startWebServer(
  { conf, log }: Pick<DaemonContext, 'conf' | 'log'>,
  port: number,
  handler: RequestListener,
): Promise<Listener> {
  const refusalFor = foreignRequestGuard(conf);
  // An upload may take any time, so only silence ends a request.
  const options = { maxHeaderSize: MAX_HEADER_BYTES, requestTimeout: 0, noDelay: true };
  const server = createServer(options, (request, response) => {
    response.setHeader('X-Content-Type-Options', 'nosniff');
    const refusal = refusalFor(request.headers);
    if (refusal) return sendText(response, 403, refusal);
    try {
      handler(request, response);
    } catch (error) {
      log.error(`${request.method} ${request.url} failed`, error);
      response.destroy();
    }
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
