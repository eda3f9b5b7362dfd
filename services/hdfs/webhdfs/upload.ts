import type { IncomingMessage } from 'node:http';
import { finished } from 'node:stream/promises';
import { endOfFile } from '../../common/errors.ts';
import type { CreateOptions, FileSystem, FileWriter } from '../../common/fs/file-system.ts';
import { BY_FILE_ID } from '../../common/fs/path.ts';

/** Unless `onCut` does otherwise, it closes the file, so that no lease is left behind. Fails if the caller went away. */
export async function receive(
  http: IncomingMessage,
  writer: FileWriter,
  onCut: (cause: Error) => void = () => writer.end(),
): Promise<void> {
  const cutShort = (): Error => endOfFile('The upload was cut short');
  const closed = finished(writer);
  http.pipe(writer);
  finished(http).catch(() => onCut(cutShort()));
  try {
    await closed;
  } finally {
    // A caller that is still sending reads the reply only once it has finished.
    http.resume();
  }
  if (!http.readableEnded) throw cutShort();
}

/** Half an upload must not pass for the file, so it is removed without ever being closed. */
export async function createFromRequest(
  http: IncomingMessage,
  fs: FileSystem,
  path: string,
  options: CreateOptions,
): Promise<void> {
  const writer = await fs.create(path, options);
  try {
    await receive(http, writer, (cause) => writer.destroy(cause));
  } catch (error) {
    // By id, since a retry may take the path at any moment. That misses only if a lease recovery closed the file.
    const isRemoved = await fs.delete(`${BY_FILE_ID}${writer.fileId}`);
    if (!isRemoved && (await fs.status(path))?.fileId === writer.fileId) await fs.delete(path);
    throw error;
  }
}
