import type { DaemonContext } from '../../common/daemon.ts';
import { messageOf, toError } from '../../common/errors.ts';
import { sleep } from '../../common/platform/clock.ts';
import { RpcClient } from '../../common/rpc/client.ts';
import type { Proxy } from '../../common/rpc/protocol.ts';
import { ResourceTrackerProtocol, type Orders } from '../protocol/tracker-protocol.ts';
import { resourceTrackerAddress } from '../settings.ts';
import type { ContainerManager } from './container-manager.ts';

const RETRY_MS = 100;
const ANSWER_LIMIT_MS = 10_000;
const FAREWELL_LIMIT_MS = 1000;

/** Keeps one heartbeat open to the ResourceManager, and replaces it whenever the node has news. */
export class TrackerLink {
  private readonly client: RpcClient;
  private readonly rpc: Proxy<typeof ResourceTrackerProtocol>;
  private readonly running: Promise<void>;
  private current = new AbortController();
  private isLeaving = false;
  private isConnected?: boolean;

  constructor(
    private readonly context: DaemonContext,
    private readonly containers: Pick<ContainerManager, 'heartbeat' | 'obey'>,
  ) {
    const address = context.conf.get(resourceTrackerAddress);
    this.client = new RpcClient({
      ...context,
      address,
      user: 'nodemanager',
      peerName: 'the ResourceManager',
    });
    this.rpc = this.client.proxy(ResourceTrackerProtocol);
    this.running = this.run().catch((error: unknown) => context.halt(toError(error)));
  }

  reportNow(): void {
    this.current.abort();
  }

  /** Says goodbye, so that the node's work is moved at once. */
  async leave(): Promise<void> {
    this.isLeaving = true;
    this.current.abort();
    await this.running;
    await this.rpc
      .leave(this.containers.heartbeat().node, { timeoutMs: FAREWELL_LIMIT_MS })
      .catch((error: unknown) => this.context.log.info(messageOf(error)));
    this.client.close();
  }

  private async run(): Promise<void> {
    while (!this.isLeaving) {
      const orders = await this.exchange();
      if (orders) this.containers.obey(orders);
    }
  }

  private async exchange(): Promise<Orders | undefined> {
    const { log, platform } = this.context;
    this.current = new AbortController();
    const { signal } = this.current;
    try {
      const orders = await this.rpc.heartbeat(this.containers.heartbeat(), {
        signal,
        timeoutMs: ANSWER_LIMIT_MS,
      });
      if (!this.isConnected) log.info('Registered with the ResourceManager');
      this.isConnected = true;
      return orders;
    } catch (error) {
      if (signal.aborted) return undefined;
      if (this.isConnected !== false) log.warn(`${messageOf(error)} Trying until it answers.`);
      this.isConnected = false;
      await sleep(platform.clock, RETRY_MS);
      return undefined;
    }
  }
}
