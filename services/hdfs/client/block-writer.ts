import { toError } from '../../common/errors.ts';
import { every, type Timer } from '../../common/platform/clock.ts';
import { Wakeup } from '../../common/wakeup.ts';
import type { ExtendedBlock } from '../protocol/blocks.ts';
import { emptyPacket, HEARTBEAT_PACKET, type Packet } from '../transfer/packet.ts';
import type { Pipeline } from '../transfer/pipeline.ts';
import type { BlockPlacement, WriterParts } from './block-placement.ts';

const MAX_UNACKNOWLEDGED_PACKETS = 16;

interface InFlight {
  readonly packet: Packet;
  /** Goes back to the pool once the packet will not be sent again. */
  readonly buffer?: Buffer;
}

/** Sends one block, and keeps each packet until it is acknowledged, so that it can be sent again. */
export class BlockWriter {
  private readonly inFlight: InFlight[] = [];
  private readonly progress: Wakeup;
  private readonly heartbeats: Timer;
  private sentBytes: number;
  private nextSeqno = 0;
  private isCollecting = false;
  private failure: Error | undefined;

  constructor(
    private readonly parts: WriterParts,
    private readonly placement: BlockPlacement,
    /** Absent during a recovery, and after the block's end. */
    private pipeline: Pipeline | undefined,
  ) {
    const { clock, timeoutMs } = parts.session;
    this.sentBytes = placement.block.numBytes;
    this.progress = new Wakeup(clock);
    this.heartbeats = every(clock, timeoutMs / 2, () => this.heartbeat(), { background: true });
  }

  /** Takes over the pooled buffer. Resolves when there is room for another packet. */
  async send(buffer: Buffer, length: number, sync: boolean): Promise<void> {
    const data = [buffer.subarray(0, length)];
    const sums = this.parts.checksums.compute(data);
    const offset = this.sentBytes;
    this.sentBytes += length;
    this.enqueue({
      packet: { seqno: this.nextSeqno++, offset, length, isLast: false, sync, sums, data },
      buffer,
    });
    await this.untilInFlight(MAX_UNACKNOWLEDGED_PACKETS - 1);
  }

  /** Has the nodes put what they hold on disk. */
  sendSync(): void {
    this.enqueue({ packet: emptyPacket(this.nextSeqno++, this.sentBytes, { sync: true }) });
  }

  drain(): Promise<void> {
    return this.untilInFlight(0);
  }

  /** The last packet travels alone, so that a recovery never meets a replica that was finalized too soon. */
  async finish(sync: boolean): Promise<ExtendedBlock> {
    this.heartbeats.cancel();
    await this.drain();
    this.enqueue({ packet: emptyPacket(this.nextSeqno++, this.sentBytes, { isLast: true, sync }) });
    await this.drain();
    this.pipeline?.finish();
    this.pipeline = undefined;
    return this.placement.block;
  }

  abort(reason: Error): void {
    this.failure ??= reason;
    this.heartbeats.cancel();
    this.pipeline?.abort();
    this.progress.notify();
  }

  private heartbeat(): void {
    if (this.inFlight.length === 0) this.enqueue({ packet: HEARTBEAT_PACKET });
  }

  private enqueue(entry: InFlight): void {
    if (this.failure) return;
    this.inFlight.push(entry);
    this.pipeline?.send(entry.packet);
    if (!this.isCollecting) this.collectAcknowledgements().catch((error) => this.abort(toError(error)));
  }

  private async untilInFlight(count: number): Promise<void> {
    await this.progress.until(() => this.inFlight.length <= count || this.failure !== undefined);
    if (this.failure) throw this.failure;
  }

  private async collectAcknowledgements(): Promise<void> {
    this.isCollecting = true;
    while (this.inFlight.length > 0) {
      const [{ packet, buffer }] = this.inFlight;
      try {
        await this.pipeline?.acknowledgement(packet.seqno);
      } catch (error) {
        await this.recover(error, packet.isLast);
        if (!packet.isLast) continue;
      }
      this.inFlight.shift();
      this.placement.acknowledged(packet.offset + packet.length);
      if (buffer) this.parts.session.buffers.give(buffer);
      this.progress.notify();
    }
    this.isCollecting = false;
  }

  /** The recovery of a closing block finalizes it, so that no packet follows. */
  private async recover(error: unknown, isClosing: boolean): Promise<void> {
    this.pipeline?.abort();
    this.pipeline = undefined;
    if (this.failure) throw error;
    const stage = isClosing ? 'CLOSE_RECOVERY' : 'STREAMING_RECOVERY';
    const pipeline = await this.placement.recover(error, stage, this.sentBytes);
    this.pipeline = pipeline;
    if (this.failure) pipeline.abort();
    else if (!isClosing) for (const { packet } of this.inFlight) pipeline.send(packet);
  }
}
