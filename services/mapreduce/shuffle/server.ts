import { open, readFile } from 'node:fs/promises';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { endOfFile, messageOf } from '../../common/errors.ts';
import { writeAndWait } from '../../common/io/write-and-wait.ts';
import type { Logger } from '../../common/logging.ts';
import { mapOutputFiles, segmentInIndex, type Segment } from './map-output.ts';
import { encodeHeader, isSigned, sign, VERSION_HEADERS } from './protocol.ts';

const READ_BYTES = 1024 * 1024;
const ATTEMPT_ID = /^attempt_\w+$/;

export interface ServedJob {
  /** The secret that the job's reduces sign their requests with. */
  readonly key: Buffer;
  /** The directory that holds a directory for each map attempt. */
  readonly outputRoot: string;
}

export interface ShuffleOptions {
  readonly log: Logger;
  readonly findJob: (jobId: string) => ServedJob | undefined;
}

interface Part {
  readonly header: Buffer;
  readonly path: string;
  readonly segment: Segment;
}

/** Serves `GET /mapOutput` as Hadoop's ShuffleHandler does, to TypeScript and Java reduces alike. */
export function shuffleListener({ log, findJob }: ShuffleOptions): RequestListener {
  return (request, response) => {
    serve(request, response, findJob).catch((error) => {
      log.warn(`Could not serve ${request.url}: ${messageOf(error)}`);
      if (response.headersSent) response.destroy();
      else refuse(response, 500, 'The map output is missing or damaged');
    });
  };
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  response.writeHead(status, { ...VERSION_HEADERS, 'Content-Type': 'text/plain; charset=UTF-8' }).end(reason);
}

async function serve(
  { method, headers, socket, url = '' }: IncomingMessage,
  response: ServerResponse,
  findJob: ShuffleOptions['findJob'],
): Promise<void> {
  if (method !== 'GET') return refuse(response, 405, 'Only GET is allowed');
  if (headers.name !== VERSION_HEADERS.name || headers.version !== VERSION_HEADERS.version) {
    return refuse(response, 400, 'Incompatible shuffle request version');
  }
  const query = new URLSearchParams(url.slice(url.indexOf('?') + 1));
  const attemptIds = query.getAll('map').flatMap((list) => list.split(','));
  const reduce = query.get('reduce') ?? '';
  if (!/^\d+$/.test(reduce) || attemptIds.length === 0 || !attemptIds.every((id) => ATTEMPT_ID.test(id))) {
    return refuse(response, 400, 'The parameters job, map and reduce are required');
  }
  const job = findJob(query.get('job') ?? '');
  if (!job || !isSigned(job.key, `${socket.localPort}${url}`, headers.urlhash)) {
    return refuse(response, 401, 'The job is unknown here, or the request is not signed with its key');
  }

  const parts = await Promise.all(attemptIds.map((id) => findPart(job, id, Number(reduce))));
  response.writeHead(200, {
    ...VERSION_HEADERS,
    ReplyHash: sign(job.key, String(headers.urlhash)),
    'Content-Length': parts.reduce(
      (sum, { header, segment }) => sum + header.length + segment.storedLength,
      0,
    ),
  });
  await send(parts, response);
}

async function findPart({ outputRoot }: ServedJob, attemptId: string, reduce: number): Promise<Part> {
  const files = mapOutputFiles(outputRoot, attemptId);
  const segment = segmentInIndex(await readFile(files.index), reduce);
  return { header: encodeHeader({ attemptId, reduce, ...segment }), path: files.data, segment };
}

/** Through one buffer, so that a daemon's memory does not swell with the traffic. */
async function send(parts: Part[], response: ServerResponse): Promise<void> {
  const buffer = Buffer.allocUnsafeSlow(
    Math.min(READ_BYTES, Math.max(...parts.map((part) => part.segment.storedLength))),
  );
  for (const { header, path, segment } of parts) {
    response.write(header);
    const file = await open(path);
    try {
      for (let sent = 0; sent < segment.storedLength;) {
        const wanted = Math.min(buffer.length, segment.storedLength - sent);
        const { bytesRead } = await file.read(buffer, 0, wanted, segment.offset + sent);
        if (bytesRead === 0) throw endOfFile(`${path} is shorter than its index says`);
        await writeAndWait(response, buffer.subarray(0, bytesRead));
        sent += bytesRead;
      }
    } finally {
      await file.close();
    }
  }
  response.end();
}
