import type { Clock } from '../../common/platform/clock.ts';
import type { Proxy } from '../../common/rpc/protocol.ts';
import { Wakeup } from '../../common/wakeup.ts';
import type { ExtendedBlock } from '../protocol/blocks.ts';
import { packReplicas, type datanodeProtocol, type Session } from '../protocol/datanode-protocol.ts';
import type { BlockPool, PoolObserver } from './storage/block-pool.ts';
import type { Replica } from './storage/replica.ts';

/** Few enough that the NameNode serves other calls between the parts of a full report. */
const REPLICAS_PER_REPORT = 5000;

export type NameNodeCalls = Proxy<typeof datanodeProtocol>;

/** Tells a NameNode what its block pool holds here: one report at a time, each made from the state of that moment. */
export class Reporter implements PoolObserver {
  private readonly changedIds = new Set<number>();
  private readonly replacedIds = new Set<number>();
  private readonly damagedBlocks = new Map<number, ExtendedBlock>();
  private readonly news: Wakeup;
  private wantsFull = true;

  constructor(
    clock: Clock,
    readonly pool: BlockPool,
  ) {
    this.news = new Wakeup(clock);
  }

  changed(blockId: number): void {
    this.changedIds.add(blockId);
    this.damagedBlocks.delete(blockId);
    this.news.notify();
  }

  replaced(blockId: number): void {
    this.replacedIds.add(blockId);
    this.changed(blockId);
  }

  damaged(block: ExtendedBlock): void {
    this.damagedBlocks.set(block.blockId, block);
    this.news.notify();
  }

  requestFull(): void {
    this.wantsFull = true;
    this.news.notify();
  }

  /** Lasts as long as the session. A failure ends both, and the next session begins with a full report. */
  async run(namenode: NameNodeCalls, session: Session, signal: AbortSignal): Promise<void> {
    let unlisted: Iterator<Replica> | undefined;
    const hasNews = (): boolean =>
      this.wantsFull || unlisted !== undefined || this.changedIds.size + this.damagedBlocks.size > 0;
    this.wantsFull = true;
    for (let sequence = 1; !signal.aborted && (await this.news.until(hasNews, { signal })); sequence++) {
      const beginsFull = this.wantsFull && !unlisted;
      if (beginsFull) [unlisted, this.wantsFull] = [this.pool.all(), false];
      const { replicas, removed } = this.takeChanges();
      const endsFull = unlisted !== undefined && takeUpTo(REPLICAS_PER_REPORT, unlisted, replicas);
      if (endsFull) unlisted = undefined;
      const listed = packReplicas([...replicas]);
      await namenode.report(
        { session, sequence, replicas: listed, removed, beginsFull, endsFull },
        { signal },
      );
      // Not sooner: the NameNode can mark only a replica that it knows of.
      if (!unlisted) await this.reportDamage(namenode, session, signal);
    }
  }

  private takeChanges(): { replicas: Set<Replica>; removed: number[] } {
    const ids = new Set<number>();
    takeUpTo(REPLICAS_PER_REPORT, this.changedIds.values(), ids);
    const replicas = new Set<Replica>();
    const removed: number[] = [];
    for (const blockId of ids) {
      this.changedIds.delete(blockId);
      const replica = this.pool.get(blockId);
      if (replica) replicas.add(replica);
      if (this.replacedIds.delete(blockId) || !replica) removed.push(blockId);
    }
    return { replicas, removed };
  }

  private async reportDamage(
    namenode: NameNodeCalls,
    { datanodeUuid }: Session,
    signal: AbortSignal,
  ): Promise<void> {
    for (const [blockId, block] of this.damagedBlocks) {
      await namenode.reportBadReplica({ block, datanodeUuid }, { signal });
      this.damagedBlocks.delete(blockId);
    }
  }
}

/** True if the items ran out. */
function takeUpTo<T>(count: number, items: Iterator<T>, into: Set<T>): boolean {
  for (let taken = 0; taken < count; taken++) {
    const item = items.next();
    if (item.done) return true;
    into.add(item.value);
  }
  return false;
}
