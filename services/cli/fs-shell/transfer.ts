import { constants } from 'node:os';
import { pipeline } from 'node:stream/promises';
import type { FileWriter } from '../../common/fs/file-system.ts';
import { alreadyExists, type Item } from './item.ts';
import { Progress } from './progress.ts';
import type { Shell } from './shell.ts';

export const TEMPORARY_SUFFIX = '._COPYING_';
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export type Chunks = AsyncIterable<Buffer>;

export interface SaveOptions {
  readonly overwrite: boolean;
  /** Writes under the final name from the start. */
  readonly direct?: boolean;
  readonly replication?: number;
}

/** Moves bytes for one command, showing its progress, and tidying up if the user interrupts it. */
export class Transfer {
  private constructor(
    readonly progress: Progress,
    readonly signal: AbortSignal,
  ) {}

  static async run(shell: Shell, work: (transfer: Transfer) => Promise<void>): Promise<void> {
    const progress = new Progress(shell);
    const interruption = new AbortController();
    const interrupt = (signal: NodeJS.Signals): void => {
      // A second signal ends the process at once.
      stopListening();
      shell.interrupt(128 + constants.signals[signal]);
      interruption.abort();
    };
    const stopListening = (): void => SIGNALS.forEach((signal) => process.off(signal, interrupt));
    for (const signal of SIGNALS) process.on(signal, interrupt);
    try {
      await work(new Transfer(progress, interruption.signal));
    } finally {
      stopListening();
      progress.stop();
    }
  }

  /** The target gets its name only once it is whole, and a file that it replaces lasts until then. */
  async save(chunks: Chunks, target: Item, options: SaveOptions): Promise<void> {
    const { overwrite, replication } = options;
    if (target.status && (target.status.isDirectory || !overwrite)) throw alreadyExists(target);
    this.signal.throwIfAborted();
    const { fs } = target;
    // A device such as /dev/stdout must be written to, and never replaced.
    const direct = options.direct || (fs.uri === 'file://' && /^\/dev\/(?!shm\/)/.test(target.path));
    const path = direct ? target.path : target.path + TEMPORARY_SUFFIX;
    const writer = await fs.create(path, { overwrite: true, replication });
    try {
      await this.pour(chunks, writer);
      if (!direct) await fs.rename(path, target.path, { overwrite });
    } catch (error) {
      // The first failure is the one to report.
      if (!direct) await fs.delete(path).catch(() => undefined);
      throw error;
    }
  }

  /** Writes every chunk and closes the file. */
  async pour(chunks: Chunks, writer: FileWriter): Promise<void> {
    const { progress, signal } = this;
    async function* counted(): Chunks {
      for await (const chunk of chunks) {
        signal.throwIfAborted();
        progress.advance(chunk.length);
        yield chunk;
      }
    }
    await pipeline(counted, writer);
    // Ctrl-C also ends the program that feeds standard input, which then looks complete.
    signal.throwIfAborted();
  }
}

/** Opens the file only when it is first read. */
export async function* contentsOf({ fs, path }: Item, verifyChecksum = true): Chunks {
  yield* await fs.open(path, { verifyChecksum });
}
