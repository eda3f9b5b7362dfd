/** How much data a packet carries. Large, so that the cost of each packet hardly counts. */
export const PACKET_BYTES = 512 * 1024;

const MAX_SPARE_BUFFERS = 32;

/** Reuses packet buffers: a fresh one costs page faults, and waits for the garbage collector. */
export class BufferPool {
  private readonly spare: Buffer[] = [];

  /** At least this long, with any contents. */
  take(length: number): Buffer {
    if (length > PACKET_BYTES) return Buffer.allocUnsafeSlow(length);
    return this.spare.pop() ?? Buffer.allocUnsafeSlow(PACKET_BYTES);
  }

  give(buffer: Buffer): void {
    if (buffer.length === PACKET_BYTES && this.spare.length < MAX_SPARE_BUFFERS) this.spare.push(buffer);
  }
}
