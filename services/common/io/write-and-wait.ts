import type { Writable } from 'node:stream';
import { ioError } from '../errors.ts';

/** Resolves when the stream has no more use for `bytes`, and rejects if it fails or closes first. */
export function writeAndWait(stream: Writable, bytes: Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => {
    const onClose = (): void => reject(stream.errored ?? ioError('The stream closed during a write'));
    stream.once('close', onClose);
    stream.write(bytes, (error) => {
      stream.off('close', onClose);
      if (error) reject(stream.errored ?? error);
      else resolve();
    });
  });
}
