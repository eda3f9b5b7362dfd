/** What a page asks for once: changes, uploads, downloads and previews. */
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import express, { Router, type Request, type RequestHandler, type Response } from 'express';
import { z } from 'zod';
import { fileNotFound, HadoopError, messageOf } from '../../common/errors.ts';
import { absolutePath, baseName } from '../../common/fs/path.ts';
import { Trash } from '../../common/fs/trash.ts';
import { parseRequest } from '../../common/parse-request.ts';
import { trashInterval } from '../../hdfs/settings.ts';
import { requireHome } from '../../hdfs/webhdfs/require-home.ts';
import { createFromRequest } from '../../hdfs/webhdfs/upload.ts';
import type { Preview } from '../views.ts';
import { Connections } from './connections.ts';
import { hdfsPath, jobId } from './inputs.ts';
import type { ConsoleOptions } from './options.ts';

const PREVIEW_BYTES = 16 * 1024;

const OnePath = z.object({ path: hdfsPath });
const count = z.coerce.number().int().positive().optional();
const Upload = OnePath.extend({ blockSize: count, replication: count });

async function previewOf(chunks: AsyncIterable<Buffer>): Promise<Preview> {
  let head = Buffer.alloc(0);
  for await (const chunk of chunks) {
    head = Buffer.concat([head, chunk]);
    if (head.length > PREVIEW_BYTES) break;
  }
  const shown = head.subarray(0, PREVIEW_BYTES);
  const isCut = head.length > PREVIEW_BYTES;
  const isBinary = shown.includes(0);
  // Streaming holds back a character that the cut has split.
  const text = isBinary ? shown.toString('hex', 0, 512) : new TextDecoder().decode(shown, { stream: isCut });
  return { text, isBinary, isCut };
}

export function actions({ context, fileSystems, asText }: ConsoleOptions): Router {
  type Action = (cluster: Connections, request: Request, response: Response) => Promise<object | void>;
  const serve =
    (action: Action): RequestHandler =>
    async (request, response) => {
      const cluster = new Connections(fileSystems);
      try {
        const answer = await action(cluster, request, response);
        if (!response.headersSent) response.json(answer ?? {});
      } catch (error) {
        // Cutting the connection is the only way left to say that a download is incomplete.
        if (response.headersSent) return void response.destroy();
        const status = fileNotFound.is(error) ? 404 : error instanceof HadoopError ? 400 : 500;
        request.resume();
        response.removeHeader('Content-Disposition');
        response
          .status(status)
          .type('json')
          .json({ error: messageOf(error) });
      } finally {
        await cluster.close();
      }
    };

  const open = async (cluster: Connections, path: string): Promise<Readable> => {
    const fs = await cluster.hdfs();
    await requireHome({ path: absolutePath('/', path), user: fileSystems.context.user }, (home) =>
      fs.status(home),
    );
    return fs.open(path);
  };
  const download: Action = async (cluster, { query }, response) => {
    const { path } = parseRequest(OnePath, query);
    const bytes = await open(cluster, path);
    await pipeline(bytes, response.attachment(baseName(path)).type('application/octet-stream'));
  };
  const upload: Action = async (cluster, request) => {
    const { path, ...options } = parseRequest(Upload, request.query);
    await createFromRequest(request, await cluster.hdfs(), path, options);
  };
  const preview: Action = async (cluster, { query }) => {
    const { path } = parseRequest(OnePath, query);
    const bytes = await open(cluster, path);
    return previewOf(asText(path, bytes)).finally(() => bytes.destroy());
  };
  const mkdir: Action = async (cluster, { body }) =>
    (await cluster.hdfs()).mkdirs(parseRequest(OnePath, body).path);
  const rename: Action = async (cluster, { body }) => {
    const { path, to } = parseRequest(OnePath.extend({ to: hdfsPath }), body);
    await (await cluster.hdfs()).rename(path, to);
  };
  const remove: Action = async (cluster, { body }) => {
    const path = absolutePath('/', parseRequest(OnePath, body).path);
    const fs = await cluster.hdfs();
    const hasTrash = context.conf.get(trashInterval) > 0;
    const trashed = hasTrash ? await new Trash(fs, context.platform.clock).take(path) : undefined;
    if (trashed || (await fs.delete(path, { recursive: true }))) return { trashed };
    throw fileNotFound(`File does not exist: ${path}`);
  };
  const kill: Action = ({ jobs }, { body }) => jobs.kill(parseRequest(z.object({ id: jobId }), body).id);

  return Router()
    .get('/file', serve(download))
    .put('/file', serve(upload))
    .get('/preview', serve(preview))
    .use(express.json())
    .post('/mkdir', serve(mkdir))
    .post('/rename', serve(rename))
    .post('/delete', serve(remove))
    .post('/kill', serve(kill));
}
