import { safeMode } from '../../protocol/errors.ts';
import type { ReportedReplica } from '../../protocol/datanode-protocol.ts';
import type { Basis } from '../basis.ts';
import type { DataNode, DataNodes } from './data-nodes.ts';
import type { ReplicaMap } from './replica-map.ts';

/** Skipped when some node's stamps are unknown, so that no replica from a lost history can match a new block. */
const STAMP_GAP = 1_000_000;

const LEAVE_BY_HAND = 'Use "hdfs dfsadmin -safemode leave" to turn safe mode off.';

/** While it is on, the namespace is read-only and no replica is copied or removed. */
export class SafeMode {
  onLeave: () => void = () => undefined;
  /** Replicas that this namespace cannot have issued: it must be older than the DataNodes. */
  readonly future = { bytes: 0, stamp: 0, blockId: 0 };
  private readonly reasons = new Set<'starting' | 'manual' | 'lowSpace'>(['starting']);
  private thresholdMetAt: number | undefined;

  constructor(
    private readonly basis: Basis,
    private readonly nodes: DataNodes,
    private readonly replicas: ReplicaMap,
  ) {}

  get isOn(): boolean {
    return this.reasons.size > 0;
  }

  /** On for no other reason than that the DataNodes have yet to report, so it is worth waiting for. */
  get isWarmingUp(): boolean {
    return this.reasons.has('starting') && this.reasons.size === 1 && !this.hasFutureBlocks;
  }

  /** `action` is Hadoop's wording, such as "Cannot delete /a". */
  check(action: string, path = ''): void {
    if (this.isOn) throw safeMode(`${action}${path}. Name node is in safe mode.\n${this.explanation()}`);
  }

  enter(): void {
    this.reasons.add('manual');
    this.basis.log.info('Safe mode is on, by request');
  }

  /** Only `force` gives up blocks from the future. */
  leave({ force }: { force: boolean }): void {
    if (this.hasFutureBlocks && this.reasons.has('starting') && !force) {
      this.basis.log.error(`Safe mode stays on. ${this.explanation()}`);
      return;
    }
    for (const reason of this.reasons) this.lift(reason);
  }

  setLowSpace(isLow: boolean): void {
    if (isLow === this.reasons.has('lowSpace')) return;
    if (!isLow) return this.lift('lowSpace');
    this.reasons.add('lowSpace');
    this.basis.log.warn(`Safe mode is on. ${this.explanation()}`);
  }

  noteFuture({ blockId, generationStamp, numBytes }: ReportedReplica): void {
    const isFirst = !this.hasFutureBlocks;
    this.future.bytes += numBytes;
    this.future.stamp = Math.max(this.future.stamp, generationStamp);
    this.future.blockId = Math.max(this.future.blockId, blockId);
    if (isFirst)
      this.basis.log.error(
        `A DataNode holds blk_${blockId}_${generationStamp}, which is newer than this namespace`,
      );
  }

  /** To be called with a node that has registered or reported, and with none as time passes. */
  update(changed?: DataNode): void {
    const candidates = changed && !this.isOn ? [changed] : this.nodes.inService;
    if (this.reasons.has('starting') && this.hasWarmedUp()) this.lift('starting');
    if (this.isOn) return;
    if (this.hasFutureBlocks) this.skipStamps();
    for (const { uuid, isInService } of candidates) {
      if (isInService && !this.basis.namespace.expectedNodes.has(uuid)) this.expect(uuid, true);
    }
  }

  explanation(): string {
    if (this.reasons.has('lowSpace')) {
      return 'Resources are low on NN: a name directory is short of free space. Safe mode will be turned off once there is more.';
    }
    if (this.reasons.has('manual')) return `It was turned on manually. ${LEAVE_BY_HAND}`;
    if (this.hasFutureBlocks) {
      return (
        'The DataNodes hold blocks with generation stamps in the future, so this namespace is older than they are. ' +
        `Leaving safe mode gives up ${this.future.bytes} byte(s). Restart with the right name directory, or ` +
        'use "hdfs dfsadmin -safemode forceExit".'
      );
    }
    const minimum = this.basis.limits.safeModeMinNodes;
    const awaited = Math.max(this.absentNodes().length, minimum - this.nodes.inService.length);
    return (
      `The DataNodes have reported ${this.replicas.locatedCount} of ${this.completeBlockCount()} blocks, and ` +
      `${awaited} DataNode(s) have yet to report. Safe mode will be turned off automatically once they have. ` +
      `If they are gone for good: ${LEAVE_BY_HAND}`
    );
  }

  private get hasFutureBlocks(): boolean {
    return this.future.stamp > 0;
  }

  /** When every known node has reported, or else some time after enough blocks were found. */
  private hasWarmedUp(): boolean {
    const { limits, timings, clock } = this.basis;
    if (this.hasFutureBlocks || limits.safeModeThreshold > 1) return false;
    if (this.nodes.inService.length < limits.safeModeMinNodes) return false;
    const hasEnough = this.replicas.locatedCount >= this.completeBlockCount() * limits.safeModeThreshold;
    const isAnyoneExpected = this.basis.namespace.expectedNodes.size > 0;
    if (this.hasEveryNodeReported() && (isAnyoneExpected || hasEnough)) return true;
    this.thresholdMetAt = hasEnough ? (this.thresholdMetAt ?? clock.now()) : undefined;
    return (
      this.thresholdMetAt !== undefined && clock.now() - this.thresholdMetAt >= timings.safeModeExtension
    );
  }

  private completeBlockCount(): number {
    const { blocks, openFiles } = this.basis.tree;
    return blocks.count - openFiles.all().filter((file) => file.lastBlock !== 'complete').length;
  }

  private hasEveryNodeReported(): boolean {
    for (const uuid of this.basis.namespace.expectedNodes) if (this.isAbsent(uuid)) return false;
    return true;
  }

  private absentNodes(): string[] {
    return [...this.basis.namespace.expectedNodes].filter((uuid) => this.isAbsent(uuid));
  }

  private isAbsent(uuid: string): boolean {
    return !this.nodes.find(uuid)?.session.hasReported;
  }

  private lift(reason: 'starting' | 'manual' | 'lowSpace'): void {
    this.reasons.delete(reason);
    if (reason === 'starting') {
      const absent = this.absentNodes().filter((uuid) => !this.nodes.find(uuid)?.isAlive);
      if (absent.length > 0 || this.hasFutureBlocks) this.skipStamps();
      for (const uuid of absent) this.expect(uuid, false);
    }
    if (this.isOn) return;
    const found = `${this.replicas.locatedCount} of ${this.completeBlockCount()} blocks`;
    this.basis.log.info(`Safe mode is off, with ${this.nodes.live().length} DataNodes and ${found}`);
    this.onLeave();
  }

  private skipStamps(): void {
    const { last } = this.basis.namespace;
    const genStamp = Math.max(last.stamp, this.future.stamp) + STAMP_GAP;
    this.basis.commit({
      op: 'OP_SET_GENSTAMP',
      genStamp,
      blockId: Math.max(last.blockId, this.future.blockId),
    });
    Object.assign(this.future, { bytes: 0, stamp: 0, blockId: 0 });
  }

  private expect(datanodeUuid: string, isExpected: boolean): void {
    this.basis.commit({ op: 'OP_SET_DATANODE', datanodeUuid, isExpected });
  }
}
