import { checksumMismatch, ioError } from '../../common/errors.ts';
import { blockName, type DatanodeInfo, type ExtendedBlock } from '../protocol/blocks.ts';
import { Op, ReadRequest, ReadStatus } from '../protocol/data-transfer.ts';
import type { Channel } from '../transfer/channel.ts';
import { Checksums } from '../transfer/checksums.ts';
import { expectSuccess } from '../transfer/dialer.ts';
import { slicePieces, type Pieces } from '../transfer/pieces.ts';
import type { Session } from './session.ts';

export interface ReadRange {
  readonly clientName: string;
  readonly verify: boolean;

  readonly start: number;
  readonly end: number;
}

type BlockRange = ReadRange & { readonly block: ExtendedBlock };

/** Reads a range of one replica, and verifies each packet before it hands any of it on. */
export class BlockReader {
  private isReleased = false;

  private constructor(
    private readonly session: Session,
    private readonly channel: Channel,
    private readonly range: BlockRange,
    private readonly checksums: Checksums | undefined,
    private nextOffset: number,
  ) {}

  static async open(session: Session, node: DatanodeInfo, range: BlockRange): Promise<BlockReader> {
    const { block, clientName, verify, start, end } = range;
    const answer = await session.dialer.start(session.addressOf(node), {
      op: Op.read,
      type: ReadRequest,
      request: { header: { base: { block }, clientName }, offset: start, length: end - start },
      timeoutMs: session.timeoutMs,
    });
    expectSuccess(answer);
    const {
      channel,
      response: { read },
    } = answer;
    try {
      if (!read || read.chunkOffset > start)
        throw ioError(`A DataNode sent the wrong part of ${blockName(block)}`);
      const checksums = verify ? Checksums.of(read.checksums) : undefined;
      return new BlockReader(session, channel, range, checksums, read.chunkOffset);
    } catch (error) {
      channel.close();
      throw error;
    }
  }

  /** The next bytes of the range. With the last of them the connection is given back. */
  async read(): Promise<Pieces> {
    const { block, start, end } = this.range;
    const { offset, length, data, sums } = await this.channel.readPacket();
    if (offset !== this.nextOffset || length === 0) {
      throw ioError(`${blockName(block)} ended at byte ${this.nextOffset}, before byte ${end}`);
    }
    const damage = this.checksums?.findDamage(data, sums);
    if (damage !== undefined) {
      throw checksumMismatch(`Checksum error in ${blockName(block)} at byte ${offset + damage}`);
    }
    this.nextOffset += length;
    if (this.nextOffset >= end) await this.finish();
    return slicePieces(data, start - offset, end - offset);
  }

  close(): void {
    if (!this.isReleased) this.channel.close();
  }

  private async finish(): Promise<void> {
    if (!(await this.channel.readPacket()).isLast) return;
    this.channel.sendMessage(ReadStatus, { status: this.checksums ? 'CHECKSUM_OK' : 'SUCCESS' });
    this.session.dialer.release(this.channel);
    this.isReleased = true;
  }
}
