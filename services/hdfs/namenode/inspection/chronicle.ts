import type { Liveness, NameNodeEvent } from '../../protocol/inspection-protocol.ts';
import type { DataNode } from '../blocks/data-nodes.ts';
import type { Namesystem } from '../namesystem.ts';

const EVENTS_KEPT = 200;
/** Copies that are ordered within this time make one event. */
const BURST_MS = 5000;

const ADMIN_EVENTS = {
  NORMAL: 'live',
  DECOMMISSION_INPROGRESS: 'decommissioning',
  DECOMMISSIONED: 'decommissioned',
} as const;

export function livenessOf({ nodes }: Namesystem, node: DataNode): Liveness {
  if (!node.isAlive) return 'dead';
  return nodes.isFresh(node) ? 'live' : 'stale';
}

/** What has happened to the cluster, found by comparing one look at the cores with the last. */
export class Chronicle {
  readonly events: NameNodeEvent[] = [];
  private readonly seenNodes = new WeakMap<DataNode, Pick<DataNode, 'adminState'> & { liveness: Liveness }>();
  private seen;

  constructor(
    private readonly fs: Namesystem,
    private readonly checkpoints: { readonly imageTxid: number },
  ) {
    this.seen = this.figures();
    this.add({ at: fs.clock.wallTime(), type: 'started' });
  }

  look(): void {
    const at = this.fs.clock.wallTime();
    for (const node of this.fs.nodes.all()) this.lookAt(node, at);
    const [before, now] = [this.seen, this.figures()];
    this.seen = now;
    if (now.isSafe !== before.isSafe) this.add({ at, type: now.isSafe ? 'safeModeOn' : 'safeModeOff' });
    if (now.imageTxid !== before.imageTxid) this.add({ at, type: 'checkpoint', count: now.imageTxid });
    for (const type of ['corrupt', 'copied'] as const) {
      const count = now[type] - before[type];
      const last = this.events[this.events.length - 1];
      if (count === 0) continue;
      if (last.type !== type || at - last.at > BURST_MS) this.add({ at, type, count });
      else this.events[this.events.length - 1] = { at, type, count: last.count + count };
    }
  }

  private lookAt(node: DataNode, at: number): void {
    const before = this.seenNodes.get(node);
    const { adminState, name } = node;
    const liveness = livenessOf(this.fs, node);
    this.seenNodes.set(node, { adminState, liveness });
    if (liveness !== before?.liveness) this.add({ at, type: before ? liveness : 'joined', node: name });
    if (adminState !== (before?.adminState ?? 'NORMAL') && adminState in ADMIN_EVENTS) {
      this.add({ at, type: ADMIN_EVENTS[adminState as keyof typeof ADMIN_EVENTS], node: name });
    }
  }

  private figures(): { isSafe: boolean; imageTxid: number; corrupt: number; copied: number } {
    const { safeMode, replicas, redundancy } = this.fs;
    const { imageTxid } = this.checkpoints;
    return {
      isSafe: safeMode.isOn,
      imageTxid,
      corrupt: replicas.markedBad,
      copied: redundancy.copiesOrdered,
    };
  }

  private add(event: NameNodeEvent): void {
    if (this.events.push(event) > EVENTS_KEPT) this.events.shift();
  }
}
