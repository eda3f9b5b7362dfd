import { formatAddress, type Address } from '../../common/address.ts';
import { messageOf } from '../../common/errors.ts';
import { transferAddress, type DatanodeInfo, type ExtendedBlock } from '../protocol/blocks.ts';
import {
  Op,
  PipelineAck,
  TransferRequest,
  WriteRequest,
  type ChecksumFormat,
  type Status,
  type WriteStage,
} from '../protocol/data-transfer.ts';
import type { Channel } from './channel.ts';
import { expectSuccess, type Dialer } from './dialer.ts';
import { encodePacket, type Packet } from './packet.ts';

/** Each node waits longer than the next, so that the neighbour of a silent node is the one to name it. */
const EXTRA_WAIT_PER_NODE_MS = 3000;
const SLOWEST_COPY_BYTES_PER_MS = 1024;

/** Names the node, by its place in the pipeline, that the writer should go on without. */
export class PipelineFailure extends Error {
  constructor(
    readonly nodeIndex: number,
    message: string,
    readonly status: Status = 'ERROR',
  ) {
    super(message);
  }
}

export interface PipelinePlan {
  readonly block: ExtendedBlock;
  readonly clientName: string;
  readonly nodes: readonly Pick<DatanodeInfo, 'id'>[];
  readonly stage: WriteStage;
  readonly checksums: ChecksumFormat;
  readonly newStamp: number;
  readonly minBytes: number;
  readonly maxBytes: number;
}

/** The sending end of a chain of DataNodes that each store a block and pass it on. */
export class Pipeline {
  private constructor(
    private readonly dialer: Dialer,
    private readonly channel: Channel,
    readonly size: number,
    private readonly isReusable: boolean,
  ) {}

  /** `address` is where to dial the first node. Rejects with a `PipelineFailure`. */
  static async open(
    dialer: Dialer,
    address: Address,
    plan: PipelinePlan,
    timeoutMs: number,
  ): Promise<Pipeline> {
    const { block, clientName, nodes, ...details } = plan;
    const targets = nodes.slice(1);
    const { channel, response } = await dialer
      .start(address, {
        op: Op.write,
        type: WriteRequest,
        request: {
          ...details,
          header: { base: { block }, clientName },
          targets,
          pipelineSize: nodes.length,
          targetStorageTypes: targets.map(() => 'DISK' as const),
        },
        timeoutMs: timeoutMs + EXTRA_WAIT_PER_NODE_MS * targets.length,
      })
      .catch(blameFirstNode);
    if (response.status === 'SUCCESS') return new Pipeline(dialer, channel, nodes.length, response.reusable);
    channel.close();
    const blamed = nodes.findIndex((node) => linkName(node) === response.firstBadLink);
    throw new PipelineFailure(Math.max(blamed, 0), response.message || 'The DataNode refused the block');
  }

  send(packet: Packet): void {
    this.channel.sendPacket(packet);
  }

  /** Resolves when the packet's buffers may be used again. */
  sendAndWait(packet: Packet): Promise<void> {
    return this.channel.sendAndWait(encodePacket(packet));
  }

  /** Resolves when every node has stored the packet. Rejects with a `PipelineFailure`. */
  async acknowledgement(seqno: number): Promise<void> {
    const ack = await this.channel.readMessage(PipelineAck).catch(blameFirstNode);
    const failed = ack.statuses.findIndex((status) => status !== 'SUCCESS');
    if (failed >= 0) {
      const status = ack.statuses[failed];
      const reason = ack.reason ?? `The DataNode answered ${status}`;
      throw new PipelineFailure(Math.min(failed, this.size - 1), reason, status);
    }
    if (ack.seqno !== seqno || ack.statuses.length !== this.size) {
      throw new PipelineFailure(0, `Packet ${seqno} was answered with a wrong acknowledgement`);
    }
  }

  /** After the last acknowledgement. */
  finish(): void {
    if (this.isReusable) this.dialer.release(this.channel);
    else this.channel.close();
  }

  abort(): void {
    this.channel.close();
  }
}

/** How `firstBadLink` names a node: by the address that the writer was given. */
export function linkName(node: Pick<DatanodeInfo, 'id'>): string {
  return formatAddress(transferAddress(node.id));
}

/** Has the node at `source` copy its replica to `target`. */
export async function requestCopy(
  dialer: Dialer,
  source: Address,
  { block, clientName, target }: { block: ExtendedBlock; clientName: string; target: DatanodeInfo },
  timeoutMs: number,
): Promise<void> {
  const answer = await dialer.start(source, {
    op: Op.transfer,
    type: TransferRequest,
    request: {
      header: { base: { block }, clientName },
      targets: [target],
      targetStorageTypes: ['DISK' as const],
      targetStorageIds: [''],
    },
    timeoutMs: timeoutMs + EXTRA_WAIT_PER_NODE_MS + block.numBytes / SLOWEST_COPY_BYTES_PER_MS,
  });
  expectSuccess(answer);
  answer.channel.close();
}

function blameFirstNode(cause: unknown): never {
  throw new PipelineFailure(0, messageOf(cause));
}
