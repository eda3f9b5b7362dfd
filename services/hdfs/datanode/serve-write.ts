import { messageOf } from '../../common/errors.ts';
import { blockName } from '../protocol/blocks.ts';
import { OpResponse, type WriteRequest } from '../protocol/data-transfer.ts';
import type { Channel } from '../transfer/channel.ts';
import { Checksums } from '../transfer/checksums.ts';
import { linkName, Pipeline, PipelineFailure } from '../transfer/pipeline.ts';
import { syncOnClose } from '../transfer/settings.ts';
import { BlockReceiver } from './block-receiver.ts';
import type { NodeParts } from './node-parts.ts';
import { createReplica, receiveCopy, reopenReplica, type Intake } from './storage/intake.ts';

/** For a writer that sends no checksums. */
const OWN_CHECKSUMS = new Checksums('CRC32C', 512);

/** Sets up this node's link of a pipeline and receives the block. True if the connection can be used again. */
export async function serveWrite(node: NodeParts, channel: Channel, request: WriteRequest): Promise<boolean> {
  const { block } = request.header.base;
  const incoming = Checksums.of(request.checksums);
  const [local, next] = await Promise.allSettled([
    openIntake(node, request, incoming ?? OWN_CHECKSUMS),
    connectNext(node, request),
  ]);
  let hasEnded = false;
  try {
    if (local.status === 'rejected') throw local.reason;
    if (next.status === 'rejected') {
      const blamed = request.targets[next.reason instanceof PipelineFailure ? next.reason.nodeIndex : 0];
      const message = messageOf(next.reason);
      node.log.warn(`Cannot pass ${blockName(block)} on to ${linkName(blamed)}: ${message}`);
      channel.sendMessage(OpResponse, { status: 'ERROR', firstBadLink: linkName(blamed), message });
      return false;
    }
    const intake = local.value;
    const syncsOnClose = node.conf.get(syncOnClose);
    if (request.stage === 'CLOSE_RECOVERY') {
      await intake.writer.stored(intake.writer.flush(true));
      await intake.complete(true);
    }
    // The empty `firstBadLink` must be sent: the Go client reads at least five bytes of a reply.
    channel.sendMessage(OpResponse, { status: 'SUCCESS', firstBadLink: '', reusable: true });
    const link = { channel, intake, incoming, syncsOnClose, next: next.value, name: blockName(block) };
    hasEnded = request.stage === 'CLOSE_RECOVERY' || (await new BlockReceiver(node, link).run());
    return hasEnded;
  } finally {
    if (next.status === 'fulfilled') next.value?.[hasEnded ? 'finish' : 'abort']();
    if (local.status === 'fulfilled') await local.value.release();
  }
}

async function openIntake(node: NodeParts, request: WriteRequest, checksums: Checksums): Promise<Intake> {
  const { block } = request.header.base;
  const pool = node.storage.pool(block.poolId);
  switch (request.stage) {
    case 'CREATE':
      return createReplica(pool, block, checksums);
    case 'COPY_FINALIZED':
      return receiveCopy(pool, block, checksums, 'FINALIZED');
    case 'COPY_OPEN':
      return receiveCopy(pool, block, checksums, 'BEING_WRITTEN');
    default:
      return reopenReplica(pool, request, checksums);
  }
}

async function connectNext(node: NodeParts, request: WriteRequest): Promise<Pipeline | undefined> {
  const { header, targets: nodes, stage, checksums, newStamp, minBytes, maxBytes } = request;
  if (nodes.length === 0) return undefined;
  const { block } = header.base;
  const plan = {
    block,
    clientName: header.clientName,
    nodes,
    stage,
    checksums,
    newStamp,
    minBytes,
    maxBytes,
  };
  return Pipeline.open(
    node.dialer,
    await node.trueAddress(block.poolId, nodes[0].id),
    plan,
    node.peerTimeoutMs,
  );
}
