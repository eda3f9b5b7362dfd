import type { IncomingMessage, RequestListener } from 'node:http';
import { json } from 'node:stream/consumers';
import { accessDenied, fileNotFound, illegalArgument, messageOf } from '../../common/errors.ts';
import { isClusterToken } from './token.ts';

const MAX_BODY_BYTES = 128 * 1024;

export interface Endpoint {
  /** Without one, there is no token, and every change is refused. */
  readonly faultsDirectory?: string;
  look(): Promise<object>;
  change(body: unknown, token: string): Promise<object>;
}

function statusOf(error: unknown): number {
  if (accessDenied.is(error)) return 401;
  return illegalArgument.is(error) || fileNotFound.is(error) || error instanceof SyntaxError ? 400 : 500;
}

async function answer(endpoint: Endpoint, request: IncomingMessage): Promise<object> {
  if (request.method === 'GET') return endpoint.look();
  if (request.method !== 'POST') throw illegalArgument('Use GET or POST');
  const [, token = ''] = /^Bearer (\S+)$/.exec(request.headers.authorization ?? '') ?? [];
  if (!endpoint.faultsDirectory || !isClusterToken(endpoint.faultsDirectory, token))
    throw accessDenied("That is not the cluster's token. To see it, type: tusker chaos token");
  if (!(Number(request.headers['content-length']) <= MAX_BODY_BYTES))
    throw illegalArgument(`The body needs a Content-Length of at most ${MAX_BODY_BYTES}`);
  return endpoint.change(await json(request), token);
}

/** JSON in and out. Anyone may GET; a POST needs `Authorization: Bearer TOKEN`. A failure is `{ error }`. */
export function guardedEndpoint(endpoint: Endpoint): RequestListener {
  return (request, response) => {
    const send = (status: number, body: object): void =>
      void response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
    answer(endpoint, request).then(
      (body) => send(200, body),
      (error: unknown) => send(statusOf(error), { error: messageOf(error) }),
    );
  };
}
