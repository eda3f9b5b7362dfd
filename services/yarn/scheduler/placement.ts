import type { Node, PendingAsk } from './model.ts';
import { dominantShare, fits, minus } from './resource.ts';

/** The item with the lowest score; the first of them on a tie. */
export function least<T>(items: Iterable<T>, score: (item: T) => number): T | undefined {
  let best: T | undefined;
  let bestScore = Infinity;
  for (const item of items) {
    const itemScore = score(item);
    if (best === undefined || itemScore < bestScore) [best, bestScore] = [item, itemScore];
  }
  return best;
}

export function wantedName(ask: PendingAsk, node: Node): string | undefined {
  return node.names.find((name) => ask.hosts.has(name));
}

const load = (node: Node): number => dominantShare(minus(node.capacity, node.free), node.capacity);

/**
 * Tasks go to the idlest node that holds their data, else to the idlest of all. Masters crowd together, which
 * keeps whole nodes open for the large containers that they may go on to need.
 */
export function chooseNode(
  nodes: Iterable<Node>,
  ask: PendingAsk,
  avoided: ReadonlySet<string>,
): Node | undefined {
  const all = [...nodes];
  const liked = all.filter((node) => !node.names.some((name) => avoided.has(name)));
  // To avoid every node would be to wait for ever.
  const roomy = (liked.length > 0 ? liked : all).filter((node) => fits(ask.resource, node.free));
  const local = roomy.filter((node) => wantedName(ask, node) !== undefined);
  const candidates = local.length > 0 || ask.onlyOnHosts ? local : roomy;
  return least(candidates, (node) => load(node) - (ask.isMaster ? node.masters : 0));
}
