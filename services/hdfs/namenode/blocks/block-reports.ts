import { ioError } from '../../../common/errors.ts';
import type { ExtendedBlock } from '../../protocol/blocks.ts';
import { unpackReplicas, type Report, type ReportedReplica } from '../../protocol/datanode-protocol.ts';
import type { Basis } from '../basis.ts';
import type { Block } from '../namespace/block-table.ts';
import { NONE } from '../namespace/slots.ts';
import type { DataNode } from './data-nodes.ts';
import type { OpenBlocks } from './open-blocks.ts';
import type { Redundancy } from './redundancy.ts';
import type { ReplicaMap } from './replica-map.ts';
import type { SafeMode } from './safe-mode.ts';

/** Judges what DataNodes and readers say about replicas against what the namespace says about blocks. */
export class BlockReports {
  constructor(
    private readonly basis: Basis,
    private readonly replicas: ReplicaMap,
    private readonly safeMode: SafeMode,
    private readonly redundancy: Redundancy,
    private readonly openBlocks: OpenBlocks,
  ) {}

  apply(node: DataNode, report: Report): void {
    const { session } = node;
    const { blockIds, stamps, lengths, states } = report.replicas;
    if ([stamps, lengths, states].some((column) => column.length !== blockIds.length)) {
      throw ioError(`The columns of a block report from ${node.name} differ in length`);
    }
    if (report.sequence <= session.reportSequence) return;
    session.reportSequence = report.sequence;

    if (report.beginsFull) this.beginFullReport(node);
    for (const blockId of report.removed) {
      node.orders.forgetRemoval(blockId);
      this.noteAbsent(node, this.basis.tree.blocks.find(blockId));
    }
    for (const replica of unpackReplicas(report.replicas)) this.notePresent(node, replica);
    if (report.endsFull) this.endFullReport(node);
    node.orders.wakeup.notify();
  }

  /** A reader or a scanner has found a checksum that does not match. */
  noteCorrupt(node: DataNode, { blockId, generationStamp }: ExtendedBlock): void {
    const { tree, log } = this.basis;
    const block = tree.blocks.find(blockId);
    if (block === NONE || generationStamp < tree.blocks.stamp[block] || !this.replicas.holds(node, block))
      return;
    log.warn(`${node.name} has a corrupt replica of ${this.describe(block)}`);
    this.replicas.markBad(block, { node, stamp: tree.blocks.stamp[block], fault: 'checksum' });
    this.redundancy.heardOf(block, node);
  }

  private beginFullReport(node: DataNode): void {
    const badBlocks = this.replicas.blocksBadOn(node);
    const unlisted = new Uint8Array(
      node.replicaCount + badBlocks.length > 0 ? this.basis.tree.blocks.end : 0,
    );
    this.replicas.forEachBlockOn(node, (block) => (unlisted[block] = 1));
    for (const block of badBlocks) unlisted[block] = 1;
    node.session.unlisted = unlisted;
  }

  private endFullReport(node: DataNode): void {
    const { session } = node;
    const unlisted = session.unlisted ?? new Uint8Array();
    for (let block = unlisted.indexOf(1); block >= 0; block = unlisted.indexOf(1, block + 1)) {
      if (this.basis.tree.blocks.file[block] !== NONE) this.noteAbsent(node, block);
    }
    session.unlisted = undefined;
    node.lastReportWallTime = this.basis.clock.wallTime();
    if (session.hasReported) return;
    session.hasReported = true;
    this.basis.log.info(`${node.name} has reported ${node.replicaCount} replicas`);
    this.redundancy.reviewAll();
    this.safeMode.update(node);
  }

  private noteAbsent(node: DataNode, block: Block): void {
    if (block === NONE) return;
    this.openBlocks.unsight(block, node);
    this.replicas.forget(block, node);
    this.redundancy.review(block);
  }

  private notePresent(node: DataNode, replica: ReportedReplica): void {
    const { tree, namespace } = this.basis;
    const { blockId, generationStamp } = replica;
    const { orders, unlisted } = node.session;
    const block = tree.blocks.find(blockId);
    if (unlisted && block < unlisted.length) unlisted[block] = 0;

    if (orders.removalCount > 0) {
      if (generationStamp <= (orders.doomedStamp(blockId) ?? -1)) return;
      orders.forgetRemoval(blockId);
    }
    const isFuture = generationStamp > namespace.last.stamp || blockId > namespace.last.blockId;
    if (isFuture) this.safeMode.noteFuture(replica);

    if (block === NONE) {
      // News of a block that has just been deleted is routine. Old strays may be wanted if the metadata is wrong.
      orders[isFuture || unlisted ? 'quarantine' : 'delete'](blockId, generationStamp);
    } else if (tree.writerOf(block)) {
      this.openBlocks.sight(block, node, replica);
    } else {
      this.judge(node, block, replica);
    }
  }

  private judge(node: DataNode, block: Block, { generationStamp, numBytes, state }: ReportedReplica): void {
    const { blocks } = this.basis.tree;
    const isCurrent = generationStamp === blocks.stamp[block];
    // The last nodes of a pipeline may finalize their replicas after the writer has moved on.
    if (isCurrent && state === 'BEING_WRITTEN' && this.redundancy.copyOf(block)?.targets.includes(node))
      return;
    const known = this.replicas.badReplicaOn(node, block);
    if (known?.fault === 'checksum' && known.stamp === generationStamp) return;

    if (isCurrent && state === 'FINALIZED' && numBytes === blocks.length[block]) {
      if (known) this.replicas.forget(block, node);
      this.replicas.add(block, node);
      this.redundancy.heardOf(block, node);
      return;
    }
    this.replicas.markBad(block, { node, stamp: generationStamp, fault: 'mismatch' });
    this.redundancy.review(block);
    if (known) return;
    this.basis.log.info(
      `${node.name} has an outdated or damaged replica of ${this.describe(block)}: ` +
        `stamp ${generationStamp}, ${numBytes} of ${blocks.length[block]} bytes`,
    );
  }

  private describe(block: Block): string {
    const { tree } = this.basis;
    return `${tree.blocks.name(block)} in ${tree.pathOf(tree.blocks.file[block])}`;
  }
}
