import type { RequestListener } from 'node:http';
import express, { type Response } from 'express';
import { fileNotFound, HadoopError, illegalArgument, messageOf, unsupported } from '../../common/errors.ts';
import type { Logger } from '../../common/logging.ts';
import { badParameter, WEBHDFS_PREFIX, WebHdfsRequest } from './request.ts';

function statusCodeOf(error: unknown): number {
  if (!(error instanceof HadoopError)) return 500;
  if (fileNotFound.is(error)) return 404;
  return [badParameter, illegalArgument, unsupported].some((kind) => kind.is(error)) ? 400 : 403;
}

/** Serves WebHDFS with `handle`, and reports its errors as stock clients expect. */
export function webHdfsApp(
  log: Logger,
  handle: (request: WebHdfsRequest, response: Response) => Promise<void>,
): RequestListener {
  return express()
    .disable('x-powered-by')
    .disable('etag')
    .use(WEBHDFS_PREFIX, async (request, response) => {
      try {
        await handle(new WebHdfsRequest(request), response.set('Cache-Control', 'no-cache'));
      } catch (error) {
        // Cutting the connection is the only way left to say that a download is incomplete.
        if (response.headersSent || response.destroyed) return void response.destroy();
        const status = statusCodeOf(error);
        if (status === 500) log.error(`${request.method} ${request.originalUrl} failed`, error);
        const { name: exception, className: javaClassName } =
          error instanceof HadoopError ? error : new HadoopError('java.lang.RuntimeException', '');
        response
          .status(status)
          .json({ RemoteException: { exception, javaClassName, message: messageOf(error) } });
      }
    });
}
