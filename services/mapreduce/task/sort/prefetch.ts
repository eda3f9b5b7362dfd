const AHEAD = 64;
const CACHE_LINE_BYTES = 64;

/**
 * Visiting a large buffer in sorted order waits on memory at every step. JavaScript has no prefetch, but
 * in a loop with no branch the processor overlaps its reads, so the next few places are read ahead of use.
 */
export class Prefetcher {
  /** Keeps the reads from being optimised away. */
  sum = 0;
  private from = 0;
  private to = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly places: Int32Array,
    private readonly itemBytes: number,
  ) {}

  /** Says that `places[index]` is about to be read, and then those after it. */
  reach(index: number): void {
    if (index < this.from || index >= this.to) this.readFrom(index);
  }

  private readFrom(index: number): void {
    const { bytes, places } = this;
    const to = Math.min(index + AHEAD, places.length);
    const last = Math.min(this.itemBytes, 2 * CACHE_LINE_BYTES) - 1;
    let sum = 0;
    for (let i = index; i < to; i++) {
      const place = places[i];
      sum += bytes[place] + bytes[place + (last >> 1)] + bytes[place + last];
    }
    this.sum = sum;
    this.from = index;
    this.to = to;
  }
}
