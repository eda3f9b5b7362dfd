import { createReadStream } from 'node:fs';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { DaemonContext } from '../../../common/daemon.ts';
import { sendText } from '../../../common/http/web-server.ts';
import { every, type Timer } from '../../../common/platform/clock.ts';
import { listLogs } from '../../../yarn/containers/log-files.ts';
import { taskLogAge, taskLogDirectory } from '../settings.ts';

const SWEEP_MS = 10 * 60_000;

async function* logText(directory: string): AsyncGenerator<string | Buffer> {
  for (const { name, path, size } of await listLogs(directory)) {
    if (size === 0) continue;
    yield `LogType:${name}\nLogLength:${size}\nLogContents:\n`;
    yield* createReadStream(path, { end: size - 1 }) as AsyncIterable<Buffer>;
    yield `\nEnd of LogType:${name}\n\n`;
  }
}

/** `GET /tasklog?job=ID&container=ID` gives what one task process has printed. */
export function serveTaskLogs(logDirectory: string): RequestListener {
  return (request, response) => {
    const query = new URLSearchParams(request.url?.split('?')[1]);
    const names = [query.get('job') ?? '', query.get('container') ?? ''];
    if (!names.every((name) => /^\w+$/.test(name)))
      return sendText(response, 400, 'Give a job and a container');
    response.setHeader('Content-Type', 'text/plain; charset=utf-8');
    pipeline(logText(join(logDirectory, ...names)), response).catch(() => response.destroy());
  };
}

/** Removes the logs of each job that has not started a process here for a long time. */
export function sweepTaskLogs({ conf, platform: { clock, disk }, log }: DaemonContext): Timer {
  const directory = conf.get(taskLogDirectory);
  const maxAgeMs = conf.get(taskLogAge);
  const sweep = async (): Promise<void> => {
    await disk.makeDirectories(directory);
    for (const name of await disk.list(directory)) {
      const entry = name.startsWith('job_') ? await disk.stat(join(directory, name)) : undefined;
      if (entry && clock.wallTime() - entry.modifiedAt > maxAgeMs) await disk.remove(join(directory, name));
    }
  };
  return every(
    clock,
    SWEEP_MS,
    () => void sweep().catch((error) => log.warn('Cannot remove old logs', error)),
  );
}
