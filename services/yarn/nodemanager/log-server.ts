import type { RequestListener, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { illegalArgument, messageOf } from '../../common/errors.ts';
import { sendText } from '../../common/http/web-server.ts';
import { listLogs } from '../containers/log-files.ts';
import { readBundle, writeBundle } from '../logs/log-bundle.ts';
import { printLogs } from '../logs/print-logs.ts';
import { parseContainerId } from '../protocol/index.ts';
import type { LogKeeper } from './log-keeper.ts';

/**
 * Serves the logs that are still on this node: `/logs` lists their containers and `/logs/CONTAINER` is a bundle.
 * `/node/containerlogs/CONTAINER/USER[/FILE]`, to which stock applications link, is the same as text.
 */
export function logServer(logs: LogKeeper, nodeName: string): RequestListener {
  async function answer(path: string, response: ServerResponse): Promise<void> {
    if (path === '/logs') {
      const containers = JSON.stringify(await logs.containers());
      return void response.writeHead(200, { 'Content-Type': 'application/json' }).end(containers);
    }
    const [, form, id, only] = /^\/(logs|node\/containerlogs)\/(\w+)(?:\/[^/]*\/([^/]+))?/.exec(path) ?? [];
    if (!id)
      return sendText(response, 404, 'This port serves the logs of containers, under /node/containerlogs/ID');
    const files = await listLogs(logs.directoryOf(id));
    if (files.length === 0) {
      const command = `yarn logs -applicationId ${parseContainerId(id).application} -containerId ${id}`;
      return sendText(response, 404, `The logs of ${id} are not on this node. Try: ${command}`);
    }
    const bundle = writeBundle(nodeName, files);
    if (form === 'logs') return pipeline(bundle, response);
    response.setHeader('Content-Type', 'text/plain; charset=utf-8');
    await pipeline(printLogs(id, readBundle(Readable.from(bundle)), { names: only ? [only] : [] }), response);
  }

  return (request, response) => {
    answer((request.url ?? '').split('?')[0], response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else sendText(response, illegalArgument.is(error) ? 400 : 500, messageOf(error));
    });
  };
}
