import { Readable } from 'node:stream';
import { toError } from '../../common/errors.ts';
import type { LocatedBlock } from '../protocol/blocks.ts';
import { PACKET_BYTES } from '../transfer/buffer-pool.ts';
import { lengthOf, type Pieces } from '../transfer/pieces.ts';
import { BlockReader, type ReadRange } from './block-reader.ts';
import type { ReadableFile } from './readable-file.ts';
import type { Session } from './session.ts';

/** Streams a range of a file. When a replica fails, another takes over at the same byte. */
export class FileReader extends Readable {
  /** How many bytes the stream will give. */
  readonly length: number;
  private readonly packets: AsyncGenerator<Pieces, void>;
  private readonly stopping = new AbortController();
  private current: BlockReader | undefined;
  private isFetching = false;

  constructor(
    private readonly session: Session,
    private readonly file: ReadableFile,
    private readonly range: ReadRange,
  ) {
    super({ highWaterMark: PACKET_BYTES });
    const last = file.blocks.at(-1);
    this.length = Math.max(
      Math.min(range.end, last ? last.offset + last.block.numBytes : 0) - range.start,
      0,
    );
    this.packets = this.readBlocks(range);
  }

  override _read(): void {
    if (!this.isFetching) this.fetch().catch((error) => this.destroy(toError(error)));
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    if (!this.readableEnded) this.stopping.abort();
    this.current?.close();
    done(error);
  }

  private async fetch(): Promise<void> {
    this.isFetching = true;
    for (let wantsMore = true; wantsMore;) {
      const { done, value } = await this.packets.next();
      if (done) return void this.push(null);
      for (const piece of value) wantsMore = this.push(piece);
    }
    this.isFetching = false;
  }

  private async *readBlocks({ start, end }: ReadRange): AsyncGenerator<Pieces, void> {
    for (const located of this.file.blocks) {
      const { offset, block } = located;
      yield* this.readBlock(located, Math.max(start - offset, 0), Math.min(end - offset, block.numBytes));
    }
  }

  private async *readBlock(located: LocatedBlock, from: number, end: number): AsyncGenerator<Pieces, void> {
    const { signal } = this.stopping;
    const replicas = this.file.replicasOf(located);
    for (let start = from; start < end;) {
      const node = await replicas.next(signal);
      try {
        const range = { ...this.range, block: replicas.located.block, start, end };
        this.current = await BlockReader.open(this.session, node, range);
        while (start < end) {
          signal.throwIfAborted();
          const pieces = await this.current.read();
          start += lengthOf(pieces);
          replicas.progressed();
          yield pieces;
        }
      } catch (error) {
        signal.throwIfAborted();
        await replicas.failed(node, error);
      } finally {
        this.current?.close();
      }
    }
  }
}
