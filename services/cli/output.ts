import type { Writable } from 'node:stream';
import { ioError, systemCodeOf } from '../common/errors.ts';

/**
 * A command's standard output. Text is gathered into few writes, and a reader that goes away, as `head` does,
 * is no error: the rest is dropped.
 */
export class Output {
  private pending = '';
  private failure?: Error;
  private lastWrite = Promise.resolve();

  constructor(private readonly stream: Writable) {
    // Each write's callback gets the error too.
    stream.on('error', () => undefined);
  }

  /** Nothing more can be written, so a command that only reads may stop. */
  get closed(): boolean {
    return this.failure !== undefined;
  }

  text(text: string): void {
    if (this.pending === '') setImmediate(() => this.flush());
    this.pending += text;
  }

  line(line = ''): void {
    this.text(`${line}\n`);
  }

  /** Gives the number of bytes taken from `chunks`. */
  async copy(chunks: AsyncIterable<Buffer>): Promise<number> {
    this.flush();
    let count = 0;
    for await (const chunk of chunks) {
      count += chunk.length;
      await this.write(chunk);
      if (this.closed) break;
    }
    return count;
  }

  flush(): void {
    if (this.pending !== '') void this.write(this.pending);
    this.pending = '';
  }

  /** Throws if output was lost for any reason but a closed pipe. */
  async finish(): Promise<void> {
    this.flush();
    await this.lastWrite;
    if (this.failure && systemCodeOf(this.failure) !== 'EPIPE') {
      throw ioError(`Unable to write to output stream: ${this.failure.message}`);
    }
  }

  private write(data: string | Buffer): Promise<void> {
    if (this.closed) return this.lastWrite;
    return (this.lastWrite = new Promise((resolve) => {
      this.stream.write(data, (error) => {
        this.failure ??= error ?? undefined;
        resolve();
      });
    }));
  }
}
