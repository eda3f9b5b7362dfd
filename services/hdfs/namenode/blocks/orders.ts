import type { Clock } from '../../../common/platform/clock.ts';
import { Wakeup } from '../../../common/wakeup.ts';
import type {
  Commands,
  RecoverCommand,
  RemoveCommand,
  ReplicateCommand,
} from '../../protocol/datanode-protocol.ts';

const MAX_REMOVALS_UNDER_WAY = 2000;
const RESEND_AFTER_MS = 5000;

/** Replicas that a node is to remove. Each stays here until the node says that it is gone. */
class Removals {
  /** The stamp of each, by block id. */
  private readonly waiting = new Map<number, number>();
  private readonly sent = new Map<number, { readonly stamp: number; readonly at: number }>();

  get count(): number {
    return this.waiting.size + this.sent.size;
  }

  get isReady(): boolean {
    return this.waiting.size > 0 && this.sent.size < MAX_REMOVALS_UNDER_WAY;
  }

  add(blockId: number, stamp: number): void {
    this.waiting.set(blockId, stamp);
  }

  stampOf(blockId: number): number | undefined {
    return this.waiting.get(blockId) ?? this.sent.get(blockId)?.stamp;
  }

  drop(blockId: number): void {
    this.waiting.delete(blockId);
    this.sent.delete(blockId);
  }

  take(now: number): RemoveCommand[] {
    const commands: RemoveCommand[] = [];
    for (const [blockId, { stamp, at }] of this.sent) {
      if (now - at > RESEND_AFTER_MS) commands.push({ blockId, generationStamp: stamp });
    }
    let room = MAX_REMOVALS_UNDER_WAY - this.sent.size;
    for (const [blockId, stamp] of this.waiting) {
      if (room-- <= 0) break;
      this.waiting.delete(blockId);
      commands.push({ blockId, generationStamp: stamp });
    }
    for (const { blockId, generationStamp } of commands) {
      this.sent.set(blockId, { stamp: generationStamp, at: now });
    }
    return commands;
  }
}

/** What one DataNode will be told in the answer to its heartbeat. */
export class Orders {
  readonly wakeup: Wakeup;
  private readonly copies: ReplicateCommand[] = [];
  private readonly recoveries: RecoverCommand[] = [];
  private readonly deletions = new Removals();
  private readonly quarantines = new Removals();

  constructor(private readonly clock: Clock) {
    this.wakeup = new Wakeup(clock);
  }

  get isReady(): boolean {
    const { copies, recoveries, deletions, quarantines } = this;
    return copies.length + recoveries.length > 0 || deletions.isReady || quarantines.isReady;
  }

  get removalCount(): number {
    return this.deletions.count + this.quarantines.count;
  }

  copy(command: ReplicateCommand): void {
    this.copies.push(command);
    this.wakeup.notify();
  }

  recover(command: RecoverCommand): void {
    this.recoveries.push(command);
    this.wakeup.notify();
  }

  /** The node spares a replica whose stamp is later than `stamp`. */
  delete(blockId: number, stamp: number): void {
    this.deletions.add(blockId, stamp);
    this.wakeup.notify();
  }

  /** As `delete`, but the node sets the files aside for a while. */
  quarantine(blockId: number, stamp: number): void {
    this.quarantines.add(blockId, stamp);
    this.wakeup.notify();
  }

  /** The latest stamp that a pending removal of this block covers. */
  doomedStamp(blockId: number): number | undefined {
    return this.deletions.stampOf(blockId) ?? this.quarantines.stampOf(blockId);
  }

  forgetRemoval(blockId: number): void {
    this.deletions.drop(blockId);
    this.quarantines.drop(blockId);
  }

  take(): Commands {
    const now = this.clock.now();
    return {
      replicate: this.copies.splice(0),
      recover: this.recoveries.splice(0),
      delete: this.deletions.take(now),
      quarantine: this.quarantines.take(now),
    };
  }
}
