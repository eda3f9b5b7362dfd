import { ioError } from '../../../common/errors.ts';
import type { ReportedReplica } from '../../protocol/datanode-protocol.ts';
import type { Basis } from '../basis.ts';
import type { Block } from '../namespace/block-table.ts';
import type { EditCall } from '../namespace/edits.ts';
import type { OpenFile } from '../namespace/open-files.ts';
import { namesOf, type DataNode, type DataNodes } from './data-nodes.ts';
import { extendedBlock } from './located-blocks.ts';
import type { Redundancy } from './redundancy.ts';
import type { ReplicaMap } from './replica-map.ts';

const FIRST_RECOVERY_TIMEOUT_MS = 3000;
const LONGEST_RECOVERY_TIMEOUT_MS = 60_000;

type Sighting = Pick<ReportedReplica, 'generationStamp' | 'numBytes' | 'state'>;

interface Recovery {
  readonly id: number;
  readonly attempt: number;
  readonly deadline: number;
  readonly asksWholePipeline: boolean;
}

interface OpenBlock {
  /** What each node last said of its replica. None is judged until the block is complete. */
  readonly sightings: Map<DataNode, Sighting>;
  recovery?: Recovery;
}

/** The blocks that are being written, cut or recovered. Each is the last block of an open file. */
export class OpenBlocks {
  private readonly open = new Map<Block, OpenBlock>();

  constructor(
    private readonly basis: Basis,
    private readonly nodes: DataNodes,
    private readonly replicas: ReplicaMap,
    private readonly redundancy: Redundancy,
  ) {}

  issueStamp(): number {
    const { last } = this.basis.namespace;
    this.basis.commit({ op: 'OP_SET_GENSTAMP', genStamp: last.stamp + 1, blockId: last.blockId });
    return last.stamp;
  }

  sight(block: Block, node: DataNode, sighting: Sighting): void {
    this.stateOf(block).sightings.set(node, sighting);
  }

  unsight(block: Block, node: DataNode): void {
    this.open.get(block)?.sightings.delete(node);
  }

  forgetNode(node: DataNode): void {
    for (const { sightings } of this.open.values()) sightings.delete(node);
  }

  /** A complete block, until now `length` long, has been opened by an append or a truncate. */
  reopened(block: Block, length: number): void {
    const sighting = { generationStamp: this.basis.tree.blocks.stamp[block], numBytes: length };
    for (const node of this.replicas.clear(block))
      this.sight(block, node, { ...sighting, state: 'FINALIZED' });
    this.redundancy.forget(block);
  }

  /** The writer goes on under a new stamp, which leaves the nodes that it dropped with an outdated replica. */
  changePipeline(file: OpenFile, stamp: number, length: number, pipeline: string[], call: EditCall): void {
    const { tree, commit, log } = this.basis;
    const block = tree.inodes.lastBlock[file.inode];
    this.assumeReplicas(
      block,
      this.nodes.liveAmong(file.pipeline.filter((uuid) => !pipeline.includes(uuid))),
    );
    const path = tree.pathOf(file.inode);
    commit({ op: 'OP_UPDATE_BLOCKS', path, genStamp: stamp, numBytes: length, pipeline, ...call });
    log.info(`${path} goes on as ${tree.blocks.name(block)} on ${namesOf(this.nodes.liveAmong(pipeline))}`);
  }

  /** Completes the last block at the writer's length. False while too few nodes have reported it so. */
  tryToComplete(file: OpenFile, length: number): boolean {
    const { tree, limits } = this.basis;
    const block = tree.inodes.lastBlock[file.inode];
    const stamp = tree.blocks.stamp[block];
    const finalized = [...this.stateOf(block).sightings]
      .filter(([, seen]) => seen.state === 'FINALIZED' && seen.generationStamp === stamp)
      .filter(([node, seen]) => seen.numBytes === length && !this.replicas.badReplicaOn(node, block))
      .map(([node]) => node);
    if (length > 0 && finalized.length < limits.minReplication) return false;
    const lagging = this.nodes.liveAmong(file.pipeline).filter((node) => !finalized.includes(node));
    this.complete(file, stamp, length, finalized, lagging);
    return true;
  }

  /** Has one of the block's nodes bring all replicas into line, unless an earlier order may still succeed. */
  orderRecovery(file: OpenFile): void {
    const { tree, clock, log } = this.basis;
    const block = tree.inodes.lastBlock[file.inode];
    const state = this.stateOf(block);
    if (state.recovery && clock.now() < state.recovery.deadline) return;
    const nodes = this.nodes.liveAmong(file.pipeline).filter((node) => this.nodes.isFresh(node));
    if (nodes.length === 0) return;

    const attempt = state.recovery ? state.recovery.attempt + 1 : 0;
    const timeout = Math.min(FIRST_RECOVERY_TIMEOUT_MS * 2 ** attempt, LONGEST_RECOVERY_TIMEOUT_MS);
    const asksWholePipeline = nodes.length === file.pipeline.length;
    state.recovery = { id: this.issueStamp(), attempt, deadline: clock.now() + timeout, asksWholePipeline };
    const primary = nodes[attempt % nodes.length];
    primary.orders.recover({
      block: extendedBlock(this.basis, block),
      recoveryId: state.recovery.id,
      nodes: nodes.map((node) => node.id),
      truncateTo: file.lastBlock === 'truncating' ? tree.blocks.length[block] : undefined,
    });
    log.info(`Asked ${primary.name} to recover ${tree.blocks.name(block)} on ${namesOf(nodes)}`);
  }

  acceptRecovery(file: OpenFile, recoveryId: number, length: number, holders: DataNode[]): void {
    const { blocks, inodes } = this.basis.tree;
    const block = inodes.lastBlock[file.inode];
    const { recovery } = this.stateOf(block);
    if (recovery?.id !== recoveryId) {
      throw ioError(`Recovery ${recoveryId} of ${blocks.name(block)} has been replaced by a later one`);
    }
    if (length < blocks.length[block] && !recovery.asksWholePipeline) {
      throw ioError(
        `Recovery found ${length} of the ${blocks.length[block]} bytes of ${blocks.name(block)}. ` +
          'It waits for a node that is down, which may have the rest',
      );
    }
    this.assumeReplicas(block, this.nodes.liveAmong(file.pipeline));
    this.complete(file, recoveryId, length, holders, []);
  }

  /** The block is being deleted. Nodes do not report a replica that they are writing, so all may have one. */
  discard(block: Block): void {
    const { tree, namespace } = this.basis;
    const writer = tree.writerOf(block);
    if (!writer) return;
    for (const node of [...this.nodes.liveAmong(writer.pipeline), ...this.stateOf(block).sightings.keys()]) {
      node.orders.delete(tree.blocks.id[block], namespace.last.stamp);
    }
    this.open.delete(block);
  }

  private complete(
    file: OpenFile,
    stamp: number,
    length: number,
    holders: DataNode[],
    lagging: DataNode[],
  ): void {
    const { tree, commit } = this.basis;
    const block = tree.inodes.lastBlock[file.inode];
    const path = tree.pathOf(file.inode);
    if (length === 0) return commit({ op: 'OP_ABANDON_BLOCK', path });
    commit({ op: 'OP_UPDATE_BLOCKS', path, genStamp: stamp, numBytes: length, pipeline: [] });
    for (const node of holders) if (!this.replicas.badReplicaOn(node, block)) this.replicas.add(block, node);
    for (const [node, { generationStamp }] of this.stateOf(block).sightings) {
      if (holders.includes(node) || lagging.includes(node)) continue;
      node.orders.delete(tree.blocks.id[block], Math.max(generationStamp, stamp - 1));
    }
    this.open.delete(block);
    this.redundancy.expect(block, lagging);
  }

  private assumeReplicas(block: Block, nodes: readonly DataNode[]): void {
    const generationStamp = this.basis.tree.blocks.stamp[block];
    for (const node of nodes)
      this.sight(block, node, { generationStamp, numBytes: 0, state: 'BEING_WRITTEN' });
  }

  private stateOf(block: Block): OpenBlock {
    let state = this.open.get(block);
    if (!state) this.open.set(block, (state = { sightings: new Map() }));
    return state;
  }
}
