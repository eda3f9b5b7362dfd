import type { Node, PendingAsk } from './model.ts';
import { dominantShare, fits, minus, NO_RESOURCE, plus, times, type Resource } from './resource.ts';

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

const stateOf = ({ capacity, free, masters }: Node): string =>
  `${capacity.memoryMb} ${capacity.vcores} ${free.memoryMb} ${free.vcores} ${masters}`;

function first<T>(items: Iterable<T>, matches: (item: T) => boolean = () => true): T | undefined {
  for (const item of items) if (matches(item)) return item;
  return undefined;
}

/** The nodes, grouped by how full they are. There are few such groups however large the cluster is. */
export class Placement {
  private readonly byState = new Map<string, Set<Node>>();
  private readonly byName = new Map<string, Set<Node>>();

  add(node: Node): void {
    file(this.byState, stateOf(node), node);
    for (const name of node.names) file(this.byName, name, node);
  }

  remove(node: Node): void {
    unfile(this.byState, stateOf(node), node);
    for (const name of node.names) unfile(this.byName, name, node);
  }

  /** The only way in which a node's room may change. */
  change(node: Node, changes: Pick<Node, 'free' | 'masters'>): void {
    unfile(this.byState, stateOf(node), node);
    file(this.byState, stateOf(Object.assign(node, changes)), node);
  }

  hasRoomFor(resource: Resource): boolean {
    return this.groupsWithRoom(resource).length > 0;
  }

  totalFree(isUsable: (free: Resource) => boolean): Resource {
    let total = NO_RESOURCE;
    for (const group of this.byState.values()) {
      const { free } = first(group)!;
      if (isUsable(free)) total = plus(total, times(free, group.size));
    }
    return total;
  }

  /**
   * Tasks go to the idlest node that holds their data, else to the idlest of all. Masters crowd together, which
   * keeps whole nodes open for the large containers that they may go on to need.
   */
  choose(ask: PendingAsk, avoided: ReadonlySet<string>): Node | undefined {
    const isAvoided = (node: Node): boolean => node.names.some((name) => avoided.has(name));
    // To avoid every node would be to wait for ever.
    const hasChoice = [...this.byState.values()].some((group) => first(group, (node) => !isAvoided(node)));
    const isFit = (node: Node): boolean => fits(ask.resource, node.free) && !(hasChoice && isAvoided(node));
    const score = (node: Node): number => load(node) - (ask.isMaster ? node.masters : 0);
    const idlest = least(
      this.groupsWithRoom(ask.resource).flatMap((group) => first(group, isFit) ?? []),
      score,
    );
    if (!idlest) return undefined;
    let local: Node | undefined;
    for (const name of ask.hosts.keys()) {
      for (const node of this.byName.get(name) ?? []) {
        if (isFit(node) && (!local || score(node) < score(local))) local = node;
      }
      if (local && score(local) === score(idlest)) break;
    }
    return local ?? (ask.onlyOnHosts ? undefined : idlest);
  }

  private groupsWithRoom(resource: Resource): Set<Node>[] {
    return [...this.byState.values()].filter((group) => fits(resource, first(group)!.free));
  }
}

function file(groups: Map<string, Set<Node>>, key: string, node: Node): void {
  groups.set(key, (groups.get(key) ?? new Set<Node>()).add(node));
}

function unfile(groups: Map<string, Set<Node>>, key: string, node: Node): void {
  const group = groups.get(key);
  if (group?.delete(node) && group.size === 0) groups.delete(key);
}
