import { shuffled } from '../../../common/platform/random.ts';
import type { Basis } from '../basis.ts';
import type { Block } from '../namespace/block-table.ts';
import { NONE } from '../namespace/slots.ts';
import { namesOf, type DataNode, type DataNodes } from './data-nodes.ts';
import { extendedBlock } from './located-blocks.ts';
import { chooseSurplus, chooseTargets, spansRacks } from './placement.ts';
import type { BadReplica, ReplicaMap } from './replica-map.ts';
import type { SafeMode } from './safe-mode.ts';

const SCAN_SLICE = 10_000;
const WORK_SLICE = 1000;
/** So many blocks in a row with no free source suggest that there is none for the rest either. */
const BUSY_RUN = 50;

/** Replicas that are on their way. Those of a write pipeline have no source. */
interface Copy {
  readonly source?: DataNode;
  targets: DataNode[];
  readonly deadline: number;
}

/** `busy` waits for a copy to end; `stuck` waits for the cluster to change. */
type Outcome = 'handled' | 'busy' | 'stuck';

/** Brings each complete block to its replication factor: copies, trims, and replaces bad replicas. */
export class Redundancy {
  copiesOrdered = 0;
  /** Blocks that are down to one replica go first. */
  private readonly urgent = new Set<Block>();
  private readonly queued = new Set<Block>();
  private readonly stuck = new Set<Block>();
  private readonly copies = new Map<Block, Copy>();
  private readonly trimHints = new Map<Block, DataNode>();
  private scanCursor = Infinity;
  private isWaitingForSources = false;

  constructor(
    private readonly basis: Basis,
    private readonly nodes: DataNodes,
    private readonly replicas: ReplicaMap,
    private readonly safeMode: SafeMode,
  ) {}

  get hasWork(): boolean {
    const canSchedule = !this.isWaitingForSources && this.urgent.size + this.queued.size > 0;
    return !this.safeMode.isOn && (canSchedule || this.scanCursor < this.basis.tree.blocks.end);
  }

  replicationOf(block: Block): number {
    const { inodes, blocks } = this.basis.tree;
    return inodes.attributes(blocks.file[block]).replication;
  }

  /** How many more replicas the block could and should have, on the nodes that are in service. */
  shortfall(block: Block, serving: readonly DataNode[]): number {
    const replication = this.replicationOf(block);
    const missing = Math.min(replication, this.nodes.inService.length) - serving.length;
    if (missing > 0) return missing;
    return replication > 1 && this.nodes.rackCount > 1 && !spansRacks(serving) ? 1 : 0;
  }

  copyOf(block: Block): Readonly<Copy> | undefined {
    return this.copies.get(block);
  }

  /** Whether another replica can be expected soon. */
  isImproving(block: Block): boolean {
    return this.copies.has(block) || this.urgent.has(block);
  }

  /** To be called when a block's replicas or its replication factor have changed. */
  review(block: Block): void {
    if (this.safeMode.isOn || this.copies.has(block)) return;
    const holders = this.replicas.holders(block);
    if (holders.length === 0) return;
    const serving = holders.filter((node) => node.isInService);
    const isShort = this.shortfall(block, serving) > 0;
    if (!isShort && serving.length <= this.replicationOf(block) && !this.replicas.hasBadReplica(block))
      return;
    (isShort && holders.length === 1 ? this.urgent : this.queued).add(block);
    this.isWaitingForSources = false;
  }

  reviewAll(): void {
    this.scanCursor = 1;
  }

  /** The rest of a pipeline is about to report a block that has just been completed. */
  expect(block: Block, targets: DataNode[]): void {
    const { clock, timings } = this.basis;
    if (targets.length > 0) this.copies.set(block, { targets, deadline: clock.now() + timings.stale });
    this.review(block);
  }

  /** The node has reported on its replica, so no copy to it is still on its way. */
  heardOf(block: Block, node: DataNode): void {
    const copy = this.copies.get(block);
    if (copy) {
      copy.targets = copy.targets.filter((target) => target !== node);
      if (copy.targets.length === 0 || copy.source === node) this.endCopy(block, copy);
    }
    this.review(block);
  }

  preferToTrim(block: Block, node: DataNode): void {
    this.trimHints.set(block, node);
  }

  forget(block: Block): void {
    const copy = this.copies.get(block);
    if (copy) this.endCopy(block, copy);
    for (const set of [this.urgent, this.queued, this.stuck, this.trimHints]) set.delete(block);
  }

  /** Gives up copies that will not arrive, and looks again at blocks that nothing could be done for. */
  retry(): void {
    const now = this.basis.clock.now();
    for (const [block, copy] of this.copies) {
      const involved = copy.source ? [copy.source, ...copy.targets] : copy.targets;
      if (now < copy.deadline && involved.every((node) => this.nodes.isFresh(node))) continue;
      this.endCopy(block, copy);
      this.review(block);
    }
    for (const block of takeSome(this.stuck, WORK_SLICE)) this.review(block);
    this.isWaitingForSources = false;
  }

  /** Does one slice. */
  work(): void {
    const { blocks } = this.basis.tree;
    const scanEnd = Math.min(blocks.end, this.scanCursor + SCAN_SLICE);
    for (let block = this.scanCursor; block < scanEnd; block++)
      if (blocks.file[block] !== NONE) this.review(block);
    this.scanCursor = scanEnd < blocks.end ? scanEnd : Infinity;

    const isUrgentBlocked = this.drain(this.urgent);
    this.isWaitingForSources = this.drain(this.queued) && isUrgentBlocked;
  }

  /** True if nothing more can be done for this queue now. */
  private drain(queue: Set<Block>): boolean {
    let busyRun = 0;
    let left = WORK_SLICE;
    for (const block of queue) {
      queue.delete(block);
      const outcome = this.repair(block);
      if (outcome === 'stuck') this.stuck.add(block);
      if (outcome === 'busy') queue.add(block);
      busyRun = outcome === 'busy' ? busyRun + 1 : 0;
      if (busyRun >= Math.min(BUSY_RUN, queue.size)) return true;
      if (--left === 0) return false;
    }
    return true;
  }

  private repair(block: Block): Outcome {
    const holders = this.replicas.holders(block);
    if (holders.length === 0 || this.copies.has(block)) return 'handled';
    const serving = holders.filter((node) => node.isInService);
    const shortfall = this.shortfall(block, serving);
    if (shortfall > 0) return this.copy(block, holders, serving, shortfall);
    // A silent node may have lost its replica, so nothing is removed on the strength of it.
    if (serving.length === 0 || !serving.every((node) => this.isTrusted(node))) return 'stuck';
    this.remove(block, this.replicas.badReplicas(block), 'delete');
    this.trim(block, serving);
    return 'handled';
  }

  private copy(block: Block, holders: DataNode[], serving: DataNode[], count: number): Outcome {
    const { tree, random, limits, clock, timings, log } = this.basis;
    const sources = holders.filter((node) => this.isTrusted(node));
    if (sources.length === 0) return 'stuck';
    const source = shuffled(random, sources).reduce((a, b) => (b.copiesUnderWay < a.copiesUnderWay ? b : a));
    if (source.copiesUnderWay >= limits.copiesPerSource) return 'busy';

    const targets = this.targetsFor(block, serving, count);
    if (targets.length === 0) {
      // In a small cluster the only place for a new replica may be where an outdated one lies.
      const outdated = this.replicas.badReplicas(block).filter(({ fault }) => fault === 'mismatch');
      this.remove(block, outdated, 'quarantine');
      return 'stuck';
    }
    source.orders.copy({ block: extendedBlock(this.basis, block), targets: targets.map((node) => node.id) });
    source.copiesUnderWay++;
    this.copiesOrdered += targets.length;
    this.copies.set(block, { source, targets, deadline: clock.now() + timings.copyTimeout });
    log.info(
      `${tree.blocks.name(block)} has ${serving.length} of ${this.replicationOf(block)} replicas: ` +
        `asked ${source.name} to copy it to ${namesOf(targets)}`,
    );
    return 'handled';
  }

  /**
   * Failing any other node, one with a corrupt replica is chosen. It keeps that replica until the copy is whole,
   * since the source may prove corrupt too, and the two may still add up to the block.
   */
  private targetsFor(block: Block, serving: DataNode[], count: number): DataNode[] {
    const { tree, random } = this.basis;
    const needsOnlyRack = serving.length >= this.replicationOf(block);
    const among = (fault: BadReplica['fault'] | undefined): DataNode[] =>
      chooseTargets(this.nodes, random, {
        count,
        bytes: tree.blocks.length[block],
        existing: serving,
        isExcluded: (node) =>
          !node.session.hasReported ||
          (needsOnlyRack && node.rack === serving[0].rack) ||
          node.orders.doomedStamp(tree.blocks.id[block]) !== undefined ||
          this.replicas.badReplicaOn(node, block)?.fault !== fault,
      });
    const targets = among(undefined);
    return targets.length > 0 || !this.replicas.hasBadReplica(block) ? targets : among('checksum');
  }

  private remove(block: Block, bad: readonly BadReplica[], how: 'delete' | 'quarantine'): void {
    const { blocks } = this.basis.tree;
    for (const { node, stamp } of bad) {
      if (node.orders.doomedStamp(blocks.id[block]) !== undefined) continue;
      node.orders[how](blocks.id[block], stamp);
      this.basis.log.info(`Asked ${node.name} to ${how} its bad replica of ${blocks.name(block)}`);
    }
  }

  private trim(block: Block, serving: DataNode[]): void {
    const { blocks } = this.basis.tree;
    while (serving.length > this.replicationOf(block)) {
      const node = chooseSurplus(serving, this.trimHints.get(block));
      this.trimHints.delete(block);
      serving.splice(serving.indexOf(node), 1);
      this.replicas.remove(block, node);
      node.orders.delete(blocks.id[block], blocks.stamp[block]);
      this.basis.log.info(`${blocks.name(block)} has a replica too many: asked ${node.name} to delete it`);
    }
  }

  private isTrusted(node: DataNode): boolean {
    return node.session.hasReported && this.nodes.isFresh(node);
  }

  private endCopy(block: Block, { source }: Copy): void {
    this.copies.delete(block);
    if (!source) return;
    source.copiesUnderWay--;
    this.isWaitingForSources = false;
  }
}

function takeSome<T>(set: Set<T>, limit: number): T[] {
  const taken: T[] = [];
  for (const item of set) {
    if (taken.push(item) === limit) break;
  }
  for (const item of taken) set.delete(item);
  return taken;
}
