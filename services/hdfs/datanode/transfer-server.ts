import { formatAddress } from '../../common/address.ts';
import { ioError, messageOf, unsupported } from '../../common/errors.ts';
import type { Connection } from '../../common/platform/network.ts';
import {
  BlockChecksumRequest,
  DATA_TRANSFER_VERSION,
  Op,
  OpResponse,
  ReadRequest,
  TransferRequest,
  WriteRequest,
} from '../protocol/data-transfer.ts';
import { Channel } from '../transfer/channel.ts';
import { blockChecksum } from './block-checksum.ts';
import { copyReplica } from './copy-replica.ts';
import type { NodeParts } from './node-parts.ts';
import { serveRead } from './serve-read.ts';
import { serveWrite } from './serve-write.ts';
import { clientTimeout, maxTransfers } from './settings.ts';

const OP_HEADER_BYTES = 3;
const PARTING_WAIT_MS = 5000;

/** Serves DataTransferProtocol: on each connection, one operation after another. */
export class TransferServer {
  activeTransfers = 0;
  private readonly serving = new Set<Promise<void>>();
  private readonly timeoutMs: number;
  private readonly maxTransfers: number;

  constructor(private readonly node: NodeParts) {
    this.timeoutMs = node.conf.get(clientTimeout) || Infinity;
    this.maxTransfers = node.conf.get(maxTransfers);
  }

  accept(connection: Connection): void {
    const served = this.serve(new Channel(connection, this.node.platform.clock, this.timeoutMs));
    this.serving.add(served);
    void served.then(() => this.serving.delete(served));
  }

  /** For after the connections have been closed. */
  async settled(): Promise<void> {
    await Promise.all(this.serving);
  }

  private async serve(channel: Channel): Promise<void> {
    try {
      while ((await channel.hasMore()) && (await this.serveCounted(channel)));
    } catch (error) {
      const message = messageOf(error);
      this.node.log.warn(`Refused a request from ${formatAddress(channel.connection.remote)}: ${message}`);
      const status = unsupported.is(error) ? 'ERROR_UNSUPPORTED' : 'ERROR';
      channel.sendMessage(OpResponse, { status, firstBadLink: '', message });
    }
    channel.timeoutMs = PARTING_WAIT_MS;
    await channel.discardUntilClosed();
    channel.close();
  }

  private async serveCounted(channel: Channel): Promise<boolean> {
    try {
      if (++this.activeTransfers > this.maxTransfers) {
        throw ioError(`The DataNode is at its limit of ${this.maxTransfers} transfers (${maxTransfers.key})`);
      }
      return await this.serveOperation(channel);
    } finally {
      this.activeTransfers--;
    }
  }

  /** True if another operation may follow. */
  private async serveOperation(channel: Channel): Promise<boolean> {
    const { node } = this;
    const header = await channel.readBytes(OP_HEADER_BYTES);
    const version = header.readUInt16BE();
    if (version !== DATA_TRANSFER_VERSION) {
      throw ioError(`This port speaks DataTransferProtocol version ${DATA_TRANSFER_VERSION}, not ${version}`);
    }
    switch (header[2]) {
      case Op.write:
        return serveWrite(node, channel, await channel.readMessage(WriteRequest));
      case Op.read:
        return serveRead(node, channel, await channel.readMessage(ReadRequest));
      case Op.blockChecksum: {
        const {
          base: { block },
          options,
        } = await channel.readMessage(BlockChecksumRequest);
        const checksum = await node.storage
          .pool(block.poolId)
          .read(block, (reader) => blockChecksum(reader, block.numBytes, options?.mode ?? 'MD5MD5CRC'));
        channel.sendMessage(OpResponse, { status: 'SUCCESS', blockChecksum: checksum });
        return true;
      }
      case Op.transfer: {
        const { header, targets } = await channel.readMessage(TransferRequest);
        await copyReplica(
          node,
          header.base.block,
          targets.map((target) => target.id),
        );
        channel.sendMessage(OpResponse, { status: 'SUCCESS', firstBadLink: '' });
        return true;
      }
      default:
        throw unsupported(`Data transfer operation ${header[2]} is not supported`);
    }
  }
}
