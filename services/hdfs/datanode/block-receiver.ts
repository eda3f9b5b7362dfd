import { checksumMismatch, ioError, messageOf } from '../../common/errors.ts';
import { Wakeup } from '../../common/wakeup.ts';
import { FAILURE_SEQNO, PipelineAck, type Status } from '../protocol/data-transfer.ts';
import type { Channel } from '../transfer/channel.ts';
import type { Checksums } from '../transfer/checksums.ts';
import type { Packet } from '../transfer/packet.ts';
import { PipelineFailure, type Pipeline } from '../transfer/pipeline.ts';
import type { NodeParts } from './node-parts.ts';
import type { Intake } from './storage/intake.ts';
import type { Extent } from './storage/replica.ts';

const MAX_UNANSWERED_BYTES = 8 * 1024 * 1024;
const MAX_UNANSWERED_PACKETS = 512;

export interface PipelineLink {
  readonly name: string;
  readonly channel: Channel;
  readonly intake: Intake;
  /** The format of the packets' checksums, if they have any. */
  readonly incoming: Checksums | undefined;
  readonly next: Pipeline | undefined;
  readonly syncsOnClose: boolean;
}

interface Unanswered {
  readonly seqno: number;
  readonly length: number;
  readonly isLast: boolean;
  readonly sync: boolean;
  readonly ticket: number;
  readonly extent: Extent;
}

const successes = (count: number): Status[] => Array<Status>(count).fill('SUCCESS');

/** Takes a block's packets, stores them and passes them on, while a second loop acknowledges them in order. */
export class BlockReceiver {
  private readonly unanswered: Unanswered[] = [];
  private unansweredBytes = 0;
  private readonly changed: Wakeup;
  private receiveFailure: { readonly error: unknown } | undefined;
  private hasStoppedAnswering = false;

  constructor(
    private readonly node: NodeParts,
    private readonly link: PipelineLink,
  ) {
    this.changed = new Wakeup(node.platform.clock);
  }

  /** True if the whole block was acknowledged. */
  async run(): Promise<boolean> {
    const [, completed] = await Promise.all([this.receive(), this.answer()]);
    return completed;
  }

  private async receive(): Promise<void> {
    const hasRoom = (): boolean =>
      this.hasStoppedAnswering ||
      (this.unansweredBytes < MAX_UNANSWERED_BYTES && this.unanswered.length < MAX_UNANSWERED_PACKETS);
    try {
      for (;;) {
        const packet = await this.link.channel.readPacket();
        if (this.hasStoppedAnswering) return;
        this.accept(packet);
        this.changed.notify();
        if (packet.isLast) return;
        await this.changed.until(hasRoom);
      }
    } catch (error) {
      this.receiveFailure = { error };
      this.changed.notify();
    }
  }

  private accept(packet: Packet): void {
    const { incoming, intake, next, syncsOnClose } = this.link;
    const { writer } = intake;
    const { seqno, offset, length, isLast, data, sums } = packet;
    if (sums.length !== (incoming?.sizeFor(length) ?? 0)) {
      throw ioError(`A packet with ${length} bytes of data has ${sums.length} bytes of checksums`);
    }
    const { type, bytesPerChecksum } = writer.checksums;
    const keepsSums =
      incoming?.type === type &&
      incoming.bytesPerChecksum === bytesPerChecksum &&
      offset % bytesPerChecksum === 0;
    // The last node verifies for all, since no byte counts here before that node has acknowledged it.
    if (!next || !keepsSums || isLast) {
      const damage = incoming?.findDamage(data, sums);
      if (damage !== undefined)
        throw checksumMismatch(`Checksum error in a packet, at byte ${offset + damage}`);
    }
    next?.send(packet);
    writer.append(offset, data, keepsSums ? sums : undefined);
    const sync = packet.sync || (isLast && syncsOnClose);
    this.unanswered.push({ seqno, length, isLast, sync, ticket: writer.flush(sync), extent: writer.extent });
    this.unansweredBytes += length;
  }

  private async answer(): Promise<boolean> {
    const { channel, next } = this.link;
    const statuses = successes(1 + (next?.size ?? 0));
    try {
      for (;;) {
        await this.changed.until(() => this.unanswered.length > 0 || this.receiveFailure !== undefined);
        const packet = this.unanswered.at(0);
        if (!packet) throw this.receiveFailure?.error;
        await this.settle(packet);
        const ack = PipelineAck.encodeDelimited({ seqno: packet.seqno, statuses });
        if (channel.isBackedUp) await channel.sendAndWait([ack]);
        else channel.send([ack]);
        if (packet.isLast) return true;
        this.unanswered.shift();
        this.unansweredBytes -= packet.length;
        this.changed.notify();
      }
    } catch (error) {
      this.refuse(error);
      return false;
    }
  }

  private async settle({ seqno, isLast, sync, ticket, extent }: Unanswered): Promise<void> {
    const { intake, next } = this.link;
    await intake.writer.stored(ticket);
    if (isLast) await intake.complete(sync);
    else if (sync) await intake.syncNames();
    await next?.acknowledgement(seqno);
    if (!isLast) intake.acknowledge(extent);
  }

  /** The connection stays open, or the writer could take its closing for a failure of this node. */
  private refuse(error: unknown): void {
    const { channel, name, next } = this.link;
    const reason = messageOf(error);
    if (!this.node.stopping.aborted) this.node.log.warn(`The write of ${name} broke off: ${reason}`);
    const statuses =
      error instanceof PipelineFailure
        ? [...successes(1 + error.nodeIndex), error.status]
        : [checksumMismatch.is(error) ? ('ERROR_CHECKSUM' as const) : ('ERROR' as const)];
    channel.sendMessage(PipelineAck, { seqno: FAILURE_SEQNO, statuses, reason });
    next?.abort();
    this.hasStoppedAnswering = true;
    this.changed.notify();
  }
}
