import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import type { CreateOptions, FileSystem, FileWriter } from '../../common/fs/file-system.ts';

/** Closes the file whatever happens, so that no lease is left behind. False if the caller went away first. */
export async function receive(http: IncomingMessage, writer: FileWriter): Promise<boolean> {
  const closed = finished(writer);
  http.pipe(writer);
  finished(http).catch(() => writer.end());
  try {
    await closed;
  } finally {
    // A caller that is still sending reads the reply only once it has finished.
    http.resume();
  }
  return http.readableEnded;
}

/** Half an upload must not pass for the file, so it is removed, unless a retry has replaced it meanwhile. */
export async function createFromRequest(
  http: IncomingMessage,
  fs: FileSystem,
  path: string,
  options: CreateOptions,
): Promise<void> {
  const writer = await fs.create(path, options);
  let isWhole = false;
  try {
    isWhole = await receive(http, writer);
  } finally {
    if (!isWhole && (await fs.status(path))?.fileId === writer.fileId) await fs.delete(path);
  }
}
