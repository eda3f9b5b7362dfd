import type { Chunks } from '../../../common/codecs/index.ts';
import { DataInput } from '../../../common/writables/index.ts';

/** The part of a stream that is in memory, in one piece, so that it can be parsed without waiting. */
export class ByteWindow {
  readonly input = new DataInput();
  private readonly source: AsyncIterator<Buffer>;

  /** `endOffset` is where in its file the stream starts. */
  constructor(
    chunks: Chunks,
    private endOffset = 0,
  ) {
    this.source = chunks[Symbol.asyncIterator]();
  }

  /** Where in the file `input` stands. */
  get offset(): number {
    return this.endOffset - this.input.remaining;
  }

  /** Reads on until `length` bytes are unread. False if the stream ends first. Earlier views stay valid. */
  async fill(length: number): Promise<boolean> {
    const { input } = this;
    if (input.remaining >= length) return true;
    const pieces = input.remaining > 0 ? [input.bytes.subarray(input.position)] : [];
    for (let held = input.remaining; held < length;) {
      const next = await this.source.next();
      if (next.done) break;
      pieces.push(next.value);
      held += next.value.length;
      this.endOffset += next.value.length;
    }
    input.reset(pieces.length === 1 ? pieces[0] : Buffer.concat(pieces));
    return input.remaining >= length;
  }

  /** Moves to the next place where `marker` starts. False if there is none before the offset `limit`. */
  async seekTo(marker: Buffer, limit: number): Promise<boolean> {
    while (this.offset < limit && (await this.fill(marker.length))) {
      const at = this.input.bytes.indexOf(marker, this.input.position);
      this.input.position = at >= 0 ? at : this.input.end - marker.length + 1;
      if (at >= 0) return this.offset < limit;
    }
    return false;
  }

  async close(): Promise<void> {
    await this.source.return?.();
  }
}
