import { illegalArgument } from '../../common/errors.ts';
import { sleep } from '../../common/platform/clock.ts';
import { blockName, type ExtendedBlock } from '../protocol/blocks.ts';
import { OpResponse, ReadStatus, type ReadRequest } from '../protocol/data-transfer.ts';
import type { Channel } from '../transfer/channel.ts';
import { emptyPacket, encodePacket, type Packet } from '../transfer/packet.ts';
import type { NodeParts } from './node-parts.ts';
import type { BlockPool } from './storage/block-pool.ts';
import type { Span } from './storage/replica-reader.ts';

const ACKNOWLEDGEMENT_WAIT_MS = 3000;
const ACKNOWLEDGEMENT_POLL_MS = 10;

/** Sends a range of a replica with its stored checksums. True if the connection can be used again. */
export async function serveRead(node: NodeParts, channel: Channel, request: ReadRequest): Promise<boolean> {
  const { header, offset: start, length, sendChecksums } = request;
  const { block } = header.base;
  const pool = node.storage.pool(block.poolId);
  await awaitLength(node, pool, block, start + length);
  let hasAnswered = false;
  try {
    await pool.read(block, async (reader) => {
      const { checksums, numBytes } = reader;
      const end = length < 0 ? numBytes : start + length;
      if (start < 0 || start > end || end > numBytes) {
        throw illegalArgument(
          `Bytes ${start} to ${end} are not within the ${numBytes} of ${blockName(block)}`,
        );
      }
      let sentTo = checksums.chunkStart(start);
      const format = sendChecksums ? checksums : { ...checksums, type: 'NULL' as const };
      const read = { checksums: format, chunkOffset: sentTo };
      let pending = [OpResponse.encodeDelimited({ status: 'SUCCESS', read })];
      let seqno = 0;
      const lastPacket = (): Buffer[] => encodePacket(emptyPacket(seqno, sentTo, { isLast: true }));
      // Whoever takes no checksums cannot verify, so this node does.
      for await (const span of reader.spans(start, end, { verify: !sendChecksums })) {
        pending.push(
          ...encodePacket(toPacket(seqno++, sendChecksums ? span : { ...span, sums: Buffer.alloc(0) })),
        );
        sentTo += span.data.length;
        if (sentTo >= end) pending.push(...lastPacket());
        hasAnswered = true;
        await channel.sendAndWait(pending);
        pending = [];
      }
      if (!hasAnswered) channel.send([...pending, ...lastPacket()]);
    });
  } catch (error) {
    if (!hasAnswered) throw error;
    // A reader may leave at any time, and damage has been reported.
    channel.close();
    return false;
  }
  if (!(await channel.hasMore())) return false;
  const { status } = await channel.readMessage(ReadStatus);
  return status === 'SUCCESS' || status === 'CHECKSUM_OK';
}

export function toPacket(seqno: number, { offset, data, sums }: Span): Packet {
  return { seqno, offset, length: data.length, isLast: false, sync: false, sums, data: [data] };
}

/** The reader may have its length from a node further down the pipeline, whose acknowledgement is on its way. */
async function awaitLength(
  node: NodeParts,
  pool: BlockPool,
  block: ExtendedBlock,
  length: number,
): Promise<void> {
  const replica = pool.find(block);
  for (let waited = 0; waited < ACKNOWLEDGEMENT_WAIT_MS; waited += ACKNOWLEDGEMENT_POLL_MS) {
    if (!replica.writer || replica.numBytes >= length) return;
    await sleep(node.platform.clock, ACKNOWLEDGEMENT_POLL_MS, node.stopping);
  }
}
