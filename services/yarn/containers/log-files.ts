import { createReadStream, createWriteStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { systemCodeOf } from '../../common/errors.ts';

const KEPT_END_BYTES = 64 * 1024;
const DIAGNOSTIC_BYTES = 4096;

export interface LogFile {
  readonly name: string;
  readonly path: string;
  readonly size: number;
}

/** Saves the first `limit` bytes of the output and its very end, which is where the cause of a failure is. */
export function saveCapped(
  output: Readable,
  path: string,
  limit: number,
  onExcess: (bytes: number) => void,
): Promise<void> {
  async function* cap(): AsyncGenerator<Buffer | string> {
    let seen = 0;
    let end = Buffer.alloc(0);
    for await (const chunk of output as AsyncIterable<Buffer>) {
      const room = Math.max(0, limit - seen);
      seen += chunk.length;
      if (room > 0) yield chunk.subarray(0, room);
      if (room >= chunk.length) continue;
      onExcess(chunk.length - room);
      end = Buffer.concat([end, chunk.subarray(room)]).subarray(-KEPT_END_BYTES);
    }
    const dropped = seen - limit - end.length;
    if (dropped > 0) yield `\n[${dropped} bytes of output were dropped here]\n`;
    yield end;
  }
  return pipeline(cap(), createWriteStream(path, { flags: 'a' }));
}

/** What a running container may remove at any moment reads as absent. */
function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => {
    if (systemCodeOf(error) !== 'ENOENT') throw error;
    return undefined;
  });
}

export async function listLogs(directory: string): Promise<LogFile[]> {
  const files: LogFile[] = [];
  for (const entry of (await unlessMissing(readdir(directory, { withFileTypes: true }))) ?? []) {
    const path = join(directory, entry.name);
    const status = entry.isFile() ? await unlessMissing(stat(path)) : undefined;
    if (status) files.push({ name: entry.name, path, size: status.size });
  }
  return files;
}

/** The ends of a container's error logs, to explain its failure. */
export async function errorTails(directory: string): Promise<string[]> {
  const logs = (await listLogs(directory)).filter(({ name, size }) => size > 0 && /stderr|\.err$/.test(name));
  return Promise.all(
    logs.map(async ({ name, path, size }) => {
      const tail = await text(createReadStream(path, { start: Math.max(0, size - DIAGNOSTIC_BYTES) }));
      return `End of ${name}:\n${tail.trimEnd()}`;
    }),
  );
}
