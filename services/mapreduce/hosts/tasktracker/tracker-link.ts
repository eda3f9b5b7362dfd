import type { DaemonContext } from '../../../common/daemon.ts';
import { connectFailed, messageOf, timedOut } from '../../../common/errors.ts';
import { RpcClient } from '../../../common/rpc/client.ts';
import type { Proxy } from '../../../common/rpc/protocol.ts';
import {
  LONG_POLL_MS,
  TrackerProtocol,
  unknownTracker,
  type ContainerEnd,
  type Order,
  type TrackerInfo,
} from '../protocols.ts';
import { jobTrackerAddress, trackerExpiry } from '../settings.ts';

export interface OrderTaker {
  obey(order: Order): void;
  finishAll(): Promise<void>;
}

/** A TaskTracker's side of the heartbeat. */
export class TrackerLink {
  private readonly client: RpcClient;
  private readonly jobTracker: Proxy<typeof TrackerProtocol>;
  private readonly timeoutMs: number;
  private readonly ended: ContainerEnd[] = [];
  private poll = new AbortController();
  private isStopped = false;

  constructor(private readonly context: DaemonContext) {
    const { conf, platform } = context;
    this.timeoutMs = LONG_POLL_MS + conf.get(trackerExpiry);
    this.client = new RpcClient({
      ...{ conf, platform },
      address: conf.get(jobTrackerAddress),
      user: 'mapred',
      retryForMs: conf.get(trackerExpiry),
      peerName: 'the JobTracker',
    });
    this.jobTracker = this.client.proxy(TrackerProtocol);
  }

  /** Cuts the waiting heartbeat short, so that the slot is offered again at once. */
  containerEnded(end: ContainerEnd): void {
    this.ended.push(end);
    this.poll.abort();
  }

  /** Whenever the JobTracker has forgotten this tracker, or is long gone, its tasks are of no more use. */
  async run(info: TrackerInfo, launcher: OrderTaker): Promise<void> {
    const { log } = this.context;
    for (;;) {
      try {
        const { trackerId } = await this.jobTracker.register(info, { timeoutMs: this.timeoutMs });
        log.info('Joined the JobTracker');
        await this.beat(trackerId, launcher);
      } catch (error) {
        if (this.isStopped) return;
        if (![unknownTracker, connectFailed, timedOut].some((kind) => kind.is(error))) throw error;
        log.warn(messageOf(error));
      }
      await launcher.finishAll();
      this.ended.length = 0;
    }
  }

  stop(): void {
    this.isStopped = true;
    this.client.close();
  }

  private async beat(trackerId: string, launcher: OrderTaker): Promise<never> {
    for (let ordersDone = 0; ;) {
      this.poll = new AbortController();
      const options = { signal: this.poll.signal, timeoutMs: this.timeoutMs };
      const ended = [...this.ended];
      const orders = await this.jobTracker
        .heartbeat({ trackerId, ordersDone, ended }, options)
        .catch((error: unknown) => {
          if (error !== options.signal.reason) throw error;
        });
      if (!orders) continue;
      this.ended.splice(0, ended.length);
      for (const order of orders) launcher.obey(order);
      ordersDone += orders.length;
    }
  }
}
