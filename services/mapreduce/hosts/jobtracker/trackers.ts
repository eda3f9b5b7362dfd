import type { DaemonContext } from '../../../common/daemon.ts';
import { every, type Timer } from '../../../common/platform/clock.ts';
import { randomUuid } from '../../../common/platform/random.ts';
import type { Handlers } from '../../../common/rpc/protocol.ts';
import { Wakeup } from '../../../common/wakeup.ts';
import {
  LONG_POLL_MS,
  unknownTracker,
  type Heartbeat,
  type Order,
  type TrackerInfo,
  type TrackerProtocol,
} from '../protocols.ts';
import { trackerExpiry } from '../settings.ts';
import type { SlotPool } from '../slot-pool.ts';

const CHECK_MS = 250;
/** A live tracker dials again at once, so one whose connection has closed is not given the whole expiry. */
const REDIAL_MS = 1500;

interface Tracker {
  readonly info: TrackerInfo;
  readonly news: Wakeup;
  /** Those that the tracker has not yet counted. */
  readonly orders: Order[];
  ordersDone: number;
  connection: AbortSignal;
  /** Counted in checks, not read from a clock, so that a JobTracker that was paused blames nobody. */
  silentMs: number;
}

/** The TaskTrackers that have joined: it carries the pool's orders to them, and notices when one is gone. */
export class Trackers implements Handlers<typeof TrackerProtocol> {
  private readonly trackers = new Map<string, Tracker>();
  private readonly checker: Timer;

  constructor(
    private readonly context: DaemonContext,
    private readonly pool: SlotPool,
  ) {
    const expiryMs = context.conf.get(trackerExpiry);
    this.checker = every(context.platform.clock, CHECK_MS, () => this.expire(expiryMs));
  }

  readonly register: Handlers<typeof TrackerProtocol>['register'] = (info, call) => {
    const { platform, log } = this.context;
    const id = randomUuid(platform.random);
    const news = new Wakeup(platform.clock);
    const tracker: Tracker = { info, news, orders: [], ordersDone: 0, connection: call.signal, silentMs: 0 };
    const send = (order: Order): void => {
      tracker.orders.push(order);
      news.notify();
    };
    this.pool.addWorker({ id, host: info.host, slots: info.slots, shuffle: info.web, send });
    this.trackers.set(id, tracker);
    log.info(`The TaskTracker on ${info.host} has joined with ${info.slots} slots`);
    return { trackerId: id };
  };

  readonly heartbeat = async (beat: Heartbeat, { signal }: { signal: AbortSignal }): Promise<Order[]> => {
    const tracker = this.trackers.get(beat.trackerId);
    if (!tracker) throw unknownTracker('The JobTracker does not know this TaskTracker');
    tracker.silentMs = 0;
    tracker.connection = signal;
    if (beat.ordersDone < tracker.ordersDone) return [];
    tracker.orders.splice(0, beat.ordersDone - tracker.ordersDone);
    tracker.ordersDone = beat.ordersDone;
    for (const end of beat.ended) this.pool.containerEnded(end);
    await tracker.news.until(() => tracker.orders.length > 0, { timeoutMs: LONG_POLL_MS, signal });
    return tracker.orders;
  };

  list(): TrackerInfo[] {
    return [...this.trackers.values()].map(({ info }) => info);
  }

  stop(): void {
    this.checker.cancel();
  }

  private expire(expiryMs: number): void {
    for (const [id, tracker] of this.trackers) {
      tracker.silentMs += CHECK_MS;
      if (tracker.silentMs < (tracker.connection.aborted ? LONG_POLL_MS + REDIAL_MS : expiryMs)) continue;
      this.context.log.warn(`Lost the TaskTracker on ${tracker.info.host}`);
      this.trackers.delete(id);
      this.pool.removeWorker(id);
    }
  }
}
