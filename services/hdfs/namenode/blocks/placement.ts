/** Hadoop's rack-aware rules for where replicas go, which one is dropped, and which a reader tries first. */
import { randomInt, shuffled, type Random } from '../../../common/platform/random.ts';
import type { DataNode, DataNodes } from './data-nodes.ts';

export interface PlacementRequest {
  readonly count: number;
  readonly bytes: number;
  /** The nodes that hold the block already, or are about to. */
  readonly existing: readonly DataNode[];
  readonly isExcluded: (node: DataNode) => boolean;
  /** Whether the writer runs on this node. */
  readonly isLocal?: (node: DataNode) => boolean;
}

export const spansRacks = (nodes: readonly DataNode[]): boolean =>
  nodes.some((node) => node.rack !== nodes[0].rack);

/**
 * The first replica goes to the writer's node, the second to another rack, the third beside the second, and the
 * rest anywhere. Gives fewer nodes than asked for when there are no more.
 */
export function chooseTargets(nodes: DataNodes, random: Random, request: PlacementRequest): DataNode[] {
  const { count, bytes, existing, isExcluded, isLocal } = request;
  const able = nodes.inService.filter(
    (node) => node.remaining >= bytes && !existing.includes(node) && !isExcluded(node),
  );
  let candidates = able.filter((node) => nodes.isFresh(node));
  if (candidates.length === 0 && existing.length === 0) candidates = able;

  const placed = [...existing];
  const isPreferred = (node: DataNode): boolean => {
    if (placed.length === 0) return isLocal?.(node) ?? false;
    if (!spansRacks(placed)) return node.rack !== placed[0].rack;
    return placed.length === 2 && node.rack === placed[1].rack;
  };
  while (placed.length < existing.length + count && candidates.length > 0) {
    const preferred = candidates.filter(isPreferred);
    const pool = preferred.length > 0 ? preferred : candidates;
    const target = pool[randomInt(random, pool.length)];
    placed.push(target);
    candidates = candidates.filter((node) => node !== target);
  }
  return placed.slice(existing.length);
}

/** Never leaves a block on one rack that was on several. Otherwise `hint`, or else the fullest node. */
export function chooseSurplus(holders: readonly DataNode[], hint: DataNode | undefined): DataNode {
  const harmless = holders.filter((node) => spansRacks(holders.filter((other) => other !== node)));
  const pool = harmless.length > 0 ? harmless : holders;
  if (hint && pool.includes(hint)) return hint;
  const fullness = (node: DataNode): number => node.dfsUsed / (node.capacity || 1);
  return pool.reduce((fullest, node) => (fullness(node) > fullness(fullest) ? node : fullest));
}

/** The reader's own node, then its rack, then the rest. Stale and retired nodes come last. */
export function nearestFirst(
  nodes: DataNodes,
  random: Random,
  holders: DataNode[],
  reader: DataNode | undefined,
): DataNode[] {
  if (holders.length < 2) return holders;
  const cost = (node: DataNode): number => {
    if (!nodes.isFresh(node)) return 4;
    if (node.adminState === 'DECOMMISSIONED') return 3;
    if (node === reader) return 0;
    return node.rack === reader?.rack ? 1 : 2;
  };
  return shuffled(random, holders).sort((a, b) => cost(a) - cost(b));
}
