import { ioError } from '../../common/errors.ts';
import { blockName, type DatanodeId, type ExtendedBlock } from '../protocol/blocks.ts';
import { emptyPacket } from '../transfer/packet.ts';
import { Pipeline } from '../transfer/pipeline.ts';
import type { NodeParts } from './node-parts.ts';
import { toPacket } from './serve-read.ts';

const MAX_UNACKNOWLEDGED_PACKETS = 8;

/** Sends a replica to other nodes, verifying it on the way, so that damage is never spread. */
export async function copyReplica(
  node: NodeParts,
  wanted: ExtendedBlock,
  targets: readonly DatanodeId[],
): Promise<void> {
  if (targets.length === 0) throw ioError(`The order to copy ${blockName(wanted)} names no target`);
  const address = await node.trueAddress(wanted.poolId, targets[0]);
  await node.storage
    .pool(wanted.poolId)
    .read(wanted, async (reader, { state, generationStamp, numBytes }) => {
      if (numBytes < wanted.numBytes) {
        throw ioError(`${blockName(wanted)} has ${numBytes} bytes here, and ${wanted.numBytes} are expected`);
      }
      const plan = {
        block: { ...wanted, generationStamp, numBytes },
        clientName: '',
        nodes: targets.map((id) => ({ id })),
        stage: state === 'FINALIZED' ? ('COPY_FINALIZED' as const) : ('COPY_OPEN' as const),
        checksums: reader.checksums,
        newStamp: 0,
        minBytes: 0,
        maxBytes: 0,
      };
      const pipeline = await Pipeline.open(node.dialer, address, plan, node.peerTimeoutMs);
      try {
        let sent = 0;
        let acknowledged = 0;
        for await (const span of reader.spans(0, numBytes, { verify: true })) {
          await pipeline.sendAndWait(toPacket(sent++, span));
          if (sent - acknowledged === MAX_UNACKNOWLEDGED_PACKETS)
            await pipeline.acknowledgement(acknowledged++);
        }
        // Always synced: the NameNode may delete another replica as soon as it hears of this one.
        pipeline.send(emptyPacket(sent++, numBytes, { isLast: true, sync: true }));
        while (acknowledged < sent) await pipeline.acknowledgement(acknowledged++);
        pipeline.finish();
      } catch (error) {
        pipeline.abort();
        throw error;
      }
    });
}
