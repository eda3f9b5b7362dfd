import type { Readable } from 'node:stream';
import { endOfFile, ioError } from '../errors.ts';

const READ_AHEAD_BYTES = 1024 * 1024;
const MAX_VARINT_BYTES = 5;

/**
 * Reads exact counts of bytes from a stream, for one reader at a time. The stream is paused while the
 * reader is behind, and bytes that arrived before a failure can still be read.
 */
export class ByteReader {
  private readonly chunks: Buffer[] = [];
  private consumedOfFirst = 0;
  private bufferedBytes = 0;
  private ending: Error | undefined;
  private waiter: { readonly wanted: number; readonly wake: () => void } | undefined;

  constructor(
    private readonly stream: Readable,
    private readonly readAheadBytes = READ_AHEAD_BYTES,
  ) {
    const closed = (): void => this.end(endOfFile('The peer closed the connection'));
    stream.on('data', (chunk: Buffer) => this.receive(chunk));
    stream.on('error', (error) => this.end(error));
    stream.on('end', closed).on('close', closed);
  }

  /** How many bytes `take` can give without waiting. */
  get buffered(): number {
    return this.bufferedBytes;
  }

  /** Waits until `length` bytes are buffered. Rejects with the stream's error, or with `endOfFile`. */
  async fill(length: number): Promise<void> {
    if (this.bufferedBytes < length && !this.ending) {
      this.stream.resume();
      await new Promise<void>((wake) => (this.waiter = { wanted: length, wake }));
    }
    if (this.bufferedBytes < length && this.ending) throw this.ending;
  }

  /** Waits for another byte. False if the stream ends, or fails, first. */
  hasMore(): Promise<boolean> {
    return this.fill(1).then(
      () => true,
      () => false,
    );
  }

  /** Buffered bytes as views of the chunks that they came in, with no copy. */
  takePieces(length: number): Buffer[] {
    const pieces: Buffer[] = [];
    for (let missing = length; missing > 0;) {
      const first = this.chunks[0];
      const piece = first.subarray(this.consumedOfFirst, this.consumedOfFirst + missing);
      pieces.push(piece);
      missing -= piece.length;
      this.consumedOfFirst += piece.length;
      if (this.consumedOfFirst === first.length) {
        this.chunks.shift();
        this.consumedOfFirst = 0;
      }
    }
    this.bufferedBytes -= length;
    if (this.bufferedBytes < this.readAheadBytes && this.stream.isPaused()) this.stream.resume();
    return pieces;
  }

  /** Buffered bytes in one piece, copied only if they span chunks. */
  take(length: number): Buffer {
    const pieces = this.takePieces(length);
    return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces, length);
  }

  async read(length: number): Promise<Buffer> {
    if (this.bufferedBytes < length) await this.fill(length);
    return this.take(length);
  }

  /** The body of a protobuf message that follows its length as a varint. */
  async readDelimited(maxLength: number): Promise<Buffer> {
    let length = 0;
    for (let index = 0; index < MAX_VARINT_BYTES; index++) {
      if (this.bufferedBytes === 0) await this.fill(1);
      const [byte] = this.take(1);
      length += (byte & 0x7f) * 2 ** (7 * index);
      if (length > maxLength) break;
      if (byte < 0x80) return this.read(length);
    }
    throw ioError(`A message is longer than the limit of ${maxLength} bytes`);
  }

  private receive(chunk: Buffer): void {
    if (chunk.length === 0) return;
    this.chunks.push(chunk);
    this.bufferedBytes += chunk.length;
    if (this.waiter && this.bufferedBytes >= this.waiter.wanted) this.wake();
    if (!this.waiter && this.bufferedBytes >= this.readAheadBytes) this.stream.pause();
  }

  private end(reason: Error): void {
    this.ending ??= reason;
    this.wake();
  }

  private wake(): void {
    this.waiter?.wake();
    this.waiter = undefined;
  }
}
