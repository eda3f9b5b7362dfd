import express, { type NextFunction, type Request, type Response } from 'express';
import { messageOf } from '../../common/errors.ts';
import type { Pages } from '../../common/http/daemon-web.ts';
import { sendText } from '../../common/http/web-server.ts';
import { actions } from './actions.ts';
import { Connections, IMPATIENT } from './connections.ts';
import { Live } from './live.ts';
import { monitoring } from './monitoring.ts';
import type { ConsoleOptions } from './options.ts';
import { page } from './page.ts';
import { readTopic } from './topics.ts';

/** Only the console's own script runs, whatever a file name, a file or a log may hold. */
const CONTENT_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; object-src 'none'";

function sendError(
  error: { status?: number },
  _request: Request,
  response: Response,
  next: NextFunction,
): void {
  if (response.headersSent) next(error);
  else sendText(response, error.status ?? 500, messageOf(error));
}

/** It holds nothing open while no browser is connected. */
export function openConsole(options: ConsoleOptions): Pages {
  const live = new Live(options.context.platform.clock, (key) => {
    const cluster = new Connections(options.fileSystems, IMPATIENT);
    return { read: () => readTopic(key, cluster, options), close: () => cluster.close() };
  });
  const app = express()
    .disable('x-powered-by')
    .use((_, response, next) => {
      response.set({ 'Content-Security-Policy': CONTENT_POLICY, 'Cache-Control': 'no-cache' });
      next();
    })
    .use('/chaos', options.chaos)
    .use('/api', actions(options))
    .use(monitoring(options.beans), page(options))
    .use((_, response) => sendText(response, 404, 'Not found'))
    .use(sendError);
  return { request: app, upgrade: live.upgrade };
}
