import type { Address } from '../../common/address.ts';
import { messageOf } from '../../common/errors.ts';
import type { FileSystemContext } from '../../common/fs/file-systems.ts';
import { sleep } from '../../common/platform/clock.ts';
import { NameNodeConnection } from '../client/namenode-connection.ts';
import { Session } from '../client/session.ts';
import { blockName, displayName, type DatanodeInfo } from '../protocol/blocks.ts';
import { balancerProtocol } from '../protocol/datanode-protocol.ts';
import { heartbeatInterval } from '../settings.ts';
import { linkName, requestCopy } from '../transfer/pipeline.ts';
import { BalancePlan, type Move } from './plan.ts';

const MOVES_AT_ONCE = 5;
const MAX_BYTES_PER_SOURCE = 10 * 1024 ** 3;

/** Some of a node's blocks cannot go anywhere, so more are asked for than must move. */
const SPARE_CANDIDATES = 4;

export interface BalancerOptions {
  /** In percent of a node's capacity. */
  readonly threshold: number;
  /** Whether to even out all that the nodes hold, or this NameNode's share. */
  readonly policy: 'datanode' | 'blockpool';
  /** Names, IP addresses or `ip:port`. An empty `include` or `sources` means every node. */
  readonly include: readonly string[];
  readonly exclude: readonly string[];
  readonly sources: readonly string[];
  /** How many iterations in a row may move nothing. */
  readonly idleIterations: number;
}

export interface Iteration {
  readonly number: number;
  readonly bytesMoved: number;
  readonly blocksMoved: number;
  readonly bytesLeft: number;
  readonly bytesPlanned: number;
  readonly failures: readonly string[];
}

export type BalanceOutcome = 'balanced' | 'no block can move' | 'no progress';

/**
 * Evens out one NameNode's DataNodes. It only ever makes a copy, and names the replica to give up; the NameNode
 * deletes that one when the block has one too many. So the balancer can be stopped at any moment.
 */
export async function balance(
  address: Address,
  context: FileSystemContext,
  options: BalancerOptions,
  report: (iteration: Iteration) => void,
): Promise<BalanceOutcome> {
  const session = new Session(new NameNodeConnection(address, context), context);
  const totals = { bytesMoved: 0, blocksMoved: 0 };
  try {
    for (let number = 0, idle = 0; ; number++) {
      const { bytesLeft, moves } = await planMoves(session, options);
      const { moved, failures } = await makeMoves(session, moves);
      totals.bytesMoved += sizeOf(moved);
      totals.blocksMoved += moved.length;
      report({ number, ...totals, bytesLeft, bytesPlanned: sizeOf(moves), failures });
      if (bytesLeft === 0) return 'balanced';
      if (moves.length === 0 && number === 0) return 'no block can move';
      idle = moved.length > 0 ? 0 : idle + 1;
      if (idle === options.idleIterations) return 'no progress';
      // One heartbeat carries the order to delete, and a later one the new figures.
      await sleep(session.clock, 2 * heartbeatInterval(context.conf));
    }
  } finally {
    session.dialer.close();
    session.connection.rpc.close();
  }
}

function sizeOf(moves: readonly Move[]): number {
  return moves.reduce((sum, { located }) => sum + located.block.numBytes, 0);
}

function isNamed(node: DatanodeInfo, names: readonly string[]): boolean {
  return [displayName(node.id), node.id.hostName, node.id.ipAddr, linkName(node)].some((name) =>
    names.includes(name),
  );
}

async function planMoves(
  session: Session,
  options: BalancerOptions,
): Promise<{ bytesLeft: number; moves: Move[] }> {
  const { include, exclude, sources, policy, threshold } = options;
  const { nodes } = await session.namenode.getDatanodeReport({ type: 'LIVE' });
  const loads = nodes
    .filter((node) => node.adminState === 'NORMAL' && node.capacity > 0)
    .filter((node) => !isNamed(node, exclude) && (include.length === 0 || isNamed(node, include)))
    .map((info) => ({ info, used: policy === 'datanode' ? info.dfsUsed : info.blockPoolUsed }));
  const plan = new BalancePlan(loads, threshold / 100);
  const bytesLeft = plan.bytesToMove;
  for (const { node, bytes } of plan.sources()) {
    if (plan.bytesToMove === 0 || (sources.length > 0 && !isNamed(node, sources))) continue;
    const { blocks } = await session.connection.rpc.proxy(balancerProtocol).getBlocks({
      datanodeUuid: node.id.datanodeUuid,
      bytes: Math.min(bytes * SPARE_CANDIDATES, MAX_BYTES_PER_SOURCE),
    });
    for (const located of blocks) plan.offer(node, located);
  }
  return { bytesLeft, moves: plan.moves };
}

async function makeMoves(
  session: Session,
  moves: readonly Move[],
): Promise<{ moved: Move[]; failures: string[] }> {
  const namenode = session.connection.rpc.proxy(balancerProtocol);
  const moved: Move[] = [];
  const failures: string[] = [];
  const waiting = moves.values();
  const work = async (): Promise<void> => {
    for (const move of waiting) {
      const {
        located: { block },
        source,
        target,
      } = move;
      try {
        await namenode.preferToTrim({ block, datanodeUuid: source.id.datanodeUuid });
        const copy = { block, clientName: 'balancer', target };
        await requestCopy(session.dialer, session.addressOf(source), copy, session.timeoutMs);
        moved.push(move);
      } catch (error) {
        const route = `from ${displayName(source.id)} to ${displayName(target.id)}`;
        failures.push(`Failed to move ${blockName(block)} ${route}: ${messageOf(error)}`);
      }
    }
  };
  await Promise.all(Array.from({ length: MOVES_AT_ONCE }, work));
  return { moved, failures };
}
