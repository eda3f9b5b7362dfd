import type { Writable } from 'node:stream';

/** Messages written in one turn of the event loop leave in one system call. A closed stream drops them. */
export function writeBatched(stream: Writable, message: Uint8Array): void {
  if (!stream.writable) return;
  if (stream.writableCorked === 0) {
    stream.cork();
    process.nextTick(() => stream.uncork());
  }
  stream.write(message);
}
