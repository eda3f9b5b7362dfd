import type { Block, BlockTable } from '../namespace/block-table.ts';
import { INITIAL_CAPACITY, NONE, widened } from '../namespace/slots.ts';
import type { DataNode, DataNodes } from './data-nodes.ts';

const INLINE_HOLDERS = 3;

export interface BadReplica {
  readonly node: DataNode;
  readonly stamp: number;
  /** A failed checksum stands whatever the node reports later. A wrong stamp or length does not. */
  readonly fault: 'checksum' | 'mismatch';
}

/** Which live nodes hold each complete block. It is rebuilt from block reports at every start. */
export class ReplicaMap {
  /** The blocks that have at least one good replica. */
  locatedCount = 0;
  /** How many replicas have been found bad since the start. */
  markedBad = 0;
  /** Node indexes, three for each block, filled from the left. */
  private inline = new Uint16Array(INITIAL_CAPACITY * INLINE_HOLDERS);
  private readonly overflow = new Map<Block, DataNode[]>();
  private readonly bad = new Map<Block, BadReplica[]>();

  constructor(
    private readonly blocks: BlockTable,
    private readonly nodes: DataNodes,
  ) {}

  holders(block: Block): DataNode[] {
    const holders: DataNode[] = [];
    const first = block * INLINE_HOLDERS;
    for (let at = first; at < first + INLINE_HOLDERS && this.inline[at]; at++) {
      holders.push(this.nodes.at(this.inline[at]));
    }
    return holders.length < INLINE_HOLDERS ? holders : holders.concat(this.overflow.get(block) ?? []);
  }

  isLocated(block: Block): boolean {
    return Boolean(this.inline[block * INLINE_HOLDERS]);
  }

  holds(node: DataNode, block: Block): boolean {
    const first = block * INLINE_HOLDERS;
    for (let at = first; at < first + INLINE_HOLDERS; at++) {
      if (this.inline[at] === node.index) return true;
      if (!this.inline[at]) return false;
    }
    return this.overflow.get(block)?.includes(node) ?? false;
  }

  /** Scans the whole table, which takes a few milliseconds for a million blocks and saves a list per node. */
  forEachBlockOn(node: DataNode, visit: (block: Block) => void): void {
    for (let block = 1, left = node.replicaCount; left > 0 && block < this.blocks.end; block++) {
      if (!this.holds(node, block)) continue;
      left--;
      visit(block);
    }
  }

  add(block: Block, node: DataNode): void {
    if (this.holds(node, block)) return;
    const first = block * INLINE_HOLDERS;
    if (first >= this.inline.length) this.inline = widened(this.inline, 2 * first);
    let at = first;
    while (at < first + INLINE_HOLDERS && this.inline[at] !== NONE) at++;
    if (at < first + INLINE_HOLDERS) this.inline[at] = node.index;
    else this.overflow.set(block, [...(this.overflow.get(block) ?? []), node]);
    if (at === first) this.locatedCount++;
    node.replicaCount++;
  }

  remove(block: Block, node: DataNode): void {
    if (!this.holds(node, block)) return;
    for (const holder of this.clear(block)) if (holder !== node) this.add(block, holder);
  }

  /** Forgets the good replicas, and returns their nodes. */
  clear(block: Block): DataNode[] {
    const holders = this.holders(block);
    for (let i = 0; i < INLINE_HOLDERS && i < holders.length; i++)
      this.inline[block * INLINE_HOLDERS + i] = NONE;
    if (holders.length > INLINE_HOLDERS) this.overflow.delete(block);
    if (holders.length > 0) this.locatedCount--;
    for (const holder of holders) holder.replicaCount--;
    return holders;
  }

  /** The block is being deleted: so are all its replicas. */
  discard(block: Block): void {
    const { id, stamp } = this.blocks;
    for (const node of this.clear(block)) node.orders.delete(id[block], stamp[block]);
    for (const replica of this.badReplicas(block)) replica.node.orders.delete(id[block], replica.stamp);
    this.bad.delete(block);
  }

  /** Those on live nodes. A dead node's are remembered, so that they do not pass for good when it returns. */
  badReplicas(block: Block): BadReplica[] {
    return this.bad.get(block)?.filter(({ node }) => node.isAlive) ?? [];
  }

  hasBadReplica(block: Block): boolean {
    return this.bad.size > 0 && this.badReplicas(block).length > 0;
  }

  badReplicaOn(node: DataNode, block: Block): BadReplica | undefined {
    return this.bad.get(block)?.find((replica) => replica.node === node);
  }

  blocksBadOn(node: DataNode): Block[] {
    return [...this.bad.keys()].filter((block) => this.badReplicaOn(node, block));
  }

  markBad(block: Block, replica: BadReplica): void {
    if (!this.badReplicaOn(replica.node, block)) this.markedBad++;
    this.forget(block, replica.node);
    this.bad.set(block, [...(this.bad.get(block) ?? []), replica]);
  }

  /** The node has no replica of the block, good or bad. */
  forget(block: Block, node: DataNode): void {
    this.remove(block, node);
    const others = this.bad.get(block)?.filter((replica) => replica.node !== node);
    if (others?.length) this.bad.set(block, others);
    else if (others) this.bad.delete(block);
  }
}
