import { ioError, messageOf } from '../../common/errors.ts';
import { RpcClient } from '../../common/rpc/client.ts';
import { blockName, displayName, ipcAddress } from '../protocol/blocks.ts';
import type { BlockSynchronization, RecoverCommand } from '../protocol/datanode-protocol.ts';
import { replicaProtocol, type RecoveryCandidate } from '../protocol/datanode-services.ts';
import type { NodeParts } from './node-parts.ts';

/** Daemons call each other under this name. */
export const DATANODE_USER = 'datanode';

/**
 * The longest length that an intact replica has acknowledged: no reader has seen more, and a replica that was
 * cut short cannot shrink the others. Undefined if every replica is damaged.
 */
export function agreedLength(candidates: readonly RecoveryCandidate[]): number | undefined {
  const intact = candidates.filter(({ claimedLength, validLength }) => validLength >= claimedLength);
  if (intact.length === 0 && candidates.length > 0) return undefined;
  return Math.max(0, ...intact.map(({ claimedLength }) => claimedLength));
}

/** Leads the recovery of a block, and gives the outcome for the NameNode. */
export async function recoverBlock(node: NodeParts, command: RecoverCommand): Promise<BlockSynchronization> {
  const { block, recoveryId, truncateTo } = command;
  const options = { timeoutMs: node.peerTimeoutMs / 3, signal: node.stopping };
  const peers = command.nodes.map((id) => {
    const rpc = new RpcClient({
      ...node,
      address: ipcAddress(id),
      user: DATANODE_USER,
      peerName: displayName(id),
    });
    return { uuid: id.datanodeUuid, rpc, calls: rpc.proxy(replicaProtocol) };
  });
  const answersTo = async <T>(calls: Promise<T>[]): Promise<T[]> =>
    (await Promise.allSettled(calls)).flatMap((result) => {
      if (result.status === 'fulfilled') return [result.value];
      node.log.warn(`A node drops out of the recovery of ${blockName(block)}: ${messageOf(result.reason)}`);
      return [];
    });

  try {
    const answers = await answersTo(
      peers.map(async (peer) => ({
        peer,
        ...(await peer.calls.beginRecovery({ block, recoveryId }, options)),
      })),
    );
    const candidates = answers.flatMap(({ candidate }) => candidate ?? []);
    if (candidates.length === 0 && answers.length < peers.length)
      throw ioError('No node with a replica answered');
    const length = truncateTo ?? agreedLength(candidates);
    if (length === undefined) throw ioError('Every replica is damaged');
    const outcome = { blockId: block.blockId, recoveryId, length, datanodeUuids: [] };
    if (length === 0) return outcome;

    const recovered = { ...block, generationStamp: recoveryId, numBytes: length };
    const datanodeUuids = await answersTo(
      answers
        .filter(({ candidate }) => candidate && candidate.validLength >= length)
        .map(({ peer }) => peer.calls.finishRecovery({ block: recovered }, options).then(() => peer.uuid)),
    );
    if (datanodeUuids.length === 0) throw ioError(`No replica could be finalized at ${length} bytes`);
    return { ...outcome, datanodeUuids };
  } finally {
    for (const { rpc } of peers) rpc.close();
  }
}
