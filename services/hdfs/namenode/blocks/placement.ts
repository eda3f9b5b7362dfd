/** Hadoop's rack-aware rules for where replicas go, which one is dropped, and which a reader tries first. */
import { randomInt, shuffled, type Random } from '../../../common/platform/random.ts';
import type { DataNode, DataNodes } from './data-nodes.ts';

/** So many draws in a row that fail suggest that few nodes will do. */
const DRAWS = 8;

export interface PlacementRequest {
  readonly count: number;
  readonly bytes: number;
  /** The nodes that hold the block already, or are about to. */
  readonly existing: readonly DataNode[];
  readonly isExcluded: (node: DataNode) => boolean;
  /** The nodes on which the writer runs. */
  readonly local?: readonly DataNode[];
}

export const spansRacks = (nodes: readonly DataNode[]): boolean =>
  nodes.some((node) => node.rack !== nodes[0].rack);

/**
 * The first replica goes to the writer's node, the second to another rack, the third beside the second, and the
 * rest anywhere. Gives fewer nodes than asked for when there are no more.
 */
export function chooseTargets(nodes: DataNodes, random: Random, request: PlacementRequest): DataNode[] {
  const { count, bytes, existing, isExcluded, local = [] } = request;
  const placed = [...existing];
  const isAble = (node: DataNode): boolean =>
    node.isInService && node.remaining >= bytes && !placed.includes(node) && !isExcluded(node);

  function fill(isCandidate: (node: DataNode) => boolean): void {
    const preferred = (): DataNode | undefined => {
      if (placed.length === 0) return draw(random, local, isCandidate);
      if (nodes.rackCount < 2) return undefined;
      if (!spansRacks(placed))
        return draw(random, nodes.inService, (node) => node.rack !== placed[0].rack && isCandidate(node));
      return placed.length === 2 ? draw(random, nodes.inRack(placed[1].rack), isCandidate) : undefined;
    };
    while (placed.length < existing.length + count) {
      const target = preferred() ?? draw(random, nodes.inService, isCandidate);
      if (!target) return;
      placed.push(target);
    }
  }
  fill((node) => isAble(node) && nodes.isFresh(node));
  if (placed.length === 0) fill(isAble);
  return placed.slice(existing.length);
}

/** Any node that matches, each as likely as the others, and mostly without a look at them all. */
function draw(
  random: Random,
  pool: readonly DataNode[],
  matches: (node: DataNode) => boolean,
): DataNode | undefined {
  for (let draws = pool.length > DRAWS ? DRAWS : 0; draws > 0; draws--) {
    const node = pool[randomInt(random, pool.length)];
    if (matches(node)) return node;
  }
  const matching = pool.filter(matches);
  return matching[randomInt(random, matching.length)];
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
