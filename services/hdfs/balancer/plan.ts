import type { DatanodeInfo, LocatedBlock } from '../protocol/blocks.ts';

export interface NodeLoad {
  readonly info: DatanodeInfo;
  readonly used: number;
}

export interface Move {
  readonly located: LocatedBlock;
  readonly source: DatanodeInfo;
  readonly target: DatanodeInfo;
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

/** How full each node is against the average, as it will be once the moves planned so far are made. */
export class BalancePlan {
  readonly moves: Move[] = [];
  private readonly used: Map<DatanodeInfo, number>;
  private readonly average: number;
  private readonly plannedBlocks = new Set<number>();

  /** `threshold` is a fraction of a node's capacity. */
  constructor(
    loads: readonly NodeLoad[],
    private readonly threshold: number,
  ) {
    this.used = new Map(loads.map(({ info, used }) => [info, used]));
    this.average = sum(loads.map(({ used }) => used)) / sum(loads.map(({ info }) => info.capacity));
  }

  /** Zero when every node is within the threshold of the average. */
  get bytesToMove(): number {
    const beyond = (sign: number): number =>
      sum(this.nodes.map((node) => Math.max(sign * this.surplus(node) - this.threshold, 0) * node.capacity));
    return Math.ceil(Math.max(beyond(1), beyond(-1)));
  }

  /** The nodes above the average, the fullest first, with the bytes that put them there. */
  sources(): { node: DatanodeInfo; bytes: number }[] {
    return this.nodes
      .map((node) => ({ node, bytes: Math.ceil(this.surplus(node) * node.capacity) }))
      .filter(({ bytes }) => bytes > 0)
      .reverse();
  }

  /** Plans to move the block to the emptiest node that may take it, if that helps. */
  offer(source: DatanodeInfo, located: LocatedBlock): void {
    const { blockId, numBytes } = located.block;
    if (located.corrupt || this.plannedBlocks.has(blockId)) return;
    const target = this.nodes.find(
      (node) => this.helps(source, node, numBytes) && mayHold(node, located, source),
    );
    if (!target) return;
    this.plannedBlocks.add(blockId);
    this.moves.push({ located, source, target });
    this.used.set(source, this.usedBy(source) - numBytes).set(target, this.usedBy(target) + numBytes);
  }

  /** The emptiest first. */
  private get nodes(): DatanodeInfo[] {
    return [...this.used.keys()].sort((a, b) => this.surplus(a) - this.surplus(b));
  }

  private usedBy(node: DatanodeInfo): number {
    return this.used.get(node) ?? 0;
  }

  private surplus(node: DatanodeInfo): number {
    return this.usedBy(node) / node.capacity - this.average;
  }

  /** A move must narrow the gap between its two nodes, or a large block would travel back and forth. */
  private helps(source: DatanodeInfo, target: DatanodeInfo, bytes: number): boolean {
    const [above, below] = [this.surplus(source), -this.surplus(target)];
    const shift = bytes / source.capacity + bytes / target.capacity;
    const room = target.remaining - (this.usedBy(target) - target.dfsUsed);
    return (
      above > 0 &&
      below > 0 &&
      Math.max(above, below) > this.threshold &&
      shift < 2 * (above + below) &&
      bytes <= room
    );
  }
}

/** One replica a node, on no fewer racks than before. */
function mayHold(target: DatanodeInfo, { locations }: LocatedBlock, source: DatanodeInfo): boolean {
  if (locations.some(({ id }) => id.datanodeUuid === target.id.datanodeUuid)) return false;
  const staying = locations.filter(({ id }) => id.datanodeUuid !== source.id.datanodeUuid);
  const racks = (nodes: DatanodeInfo[]): number => new Set(nodes.map((node) => node.location)).size;
  return racks([...staying, target]) >= racks(locations);
}
