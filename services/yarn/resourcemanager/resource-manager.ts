import { formatAddress } from '../../common/address.ts';
import type { Daemon, DaemonContext } from '../../common/daemon.ts';
import { every } from '../../common/platform/clock.ts';
import { RpcServer } from '../../common/rpc/server.ts';
import { Wakeup } from '../../common/wakeup.ts';
import { ApplicationClientProtocol, ApplicationMasterProtocol } from '../protocol/index.ts';
import { ResourceTrackerProtocol } from '../protocol/tracker-protocol.ts';
import {
  resourceManagerAddress,
  resourceManagerWebAddress,
  resourceTrackerAddress,
  schedulerAddress,
} from '../settings.ts';
import type { ClusterNode } from './application.ts';
import { clientService, HOLD_MS } from './client-service.ts';
import { Cluster } from './cluster.ts';
import { MasterService } from './master-service.ts';
import { hasOrders, NodeTracker } from './node-tracker.ts';
import { Reports } from './reports.ts';
import type { StateStore } from './state-store.ts';
import { TokenIssuer } from './token-issuer.ts';

const TICK_MS = 250;

export interface ResourceManager extends Daemon {
  readonly reports: Reports;
}

/** Serves the three RPC ports. It takes over the store, and closes it. */
export async function startResourceManager(
  context: DaemonContext,
  store: StateStore,
): Promise<ResourceManager> {
  const {
    conf,
    log,
    platform: { clock },
  } = context;
  const cluster = new Cluster({ conf, log, store, wallTime: () => clock.wallTime() });
  const tokens = new TokenIssuer(store.identity.secret);
  const tracker = new NodeTracker(cluster, tokens);
  const masters = new MasterService(cluster, tokens);
  const reports = new Reports(cluster, tracker, formatAddress(conf.get(resourceManagerWebAddress)));

  const changed = new Wakeup(clock);
  // One for each node, so that a change costs nothing for the nodes that it does not concern.
  const nodeWakeups = new WeakMap<ClusterNode, Wakeup>();
  const settle = (): void => {
    cluster.schedule();
    for (const node of cluster.nodesToWake) nodeWakeups.get(node)?.notify();
    cluster.nodesToWake.clear();
    changed.notify();
  };
  const settled = <T>(change: () => T): T => {
    try {
      return change();
    } finally {
      settle();
    }
  };

  const forClients = new RpcServer(context).serve(
    ApplicationClientProtocol,
    clientService(reports, changed, settle),
  );

  const forMasters = new RpcServer({
    ...context,
    tokenPassword: (identifier) => tokens.masterPassword(identifier),
  }).serve(ApplicationMasterProtocol, {
    registerApplicationMaster: (request, call) =>
      settled(() => masters.register(masters.callerOf(call.tokenIdentifier), request)),
    allocate: (request, call) =>
      settled(() => masters.allocate(masters.callerOf(call.tokenIdentifier), request)),
    finishApplicationMaster(request, call) {
      settled(() => masters.finish(masters.callerOf(call.tokenIdentifier), request));
      return { isUnregistered: true };
    },
    async awaitNews(_request, { tokenIdentifier, signal }) {
      const { link } = masters.callerOf(tokenIdentifier);
      await changed.until(() => link.hasNews || !link.registration, { timeoutMs: HOLD_MS, signal });
      return {};
    },
  });

  const forNodes = new RpcServer(context).serve(ResourceTrackerProtocol, {
    async heartbeat(heartbeat, { signal }) {
      if (tracker.hear(heartbeat, signal)) settle();
      const node = cluster.nodes.get(heartbeat.node.id)!;
      nodeWakeups.get(node)?.notify();
      const wakeup = new Wakeup(clock);
      nodeWakeups.set(node, wakeup);
      const isDue = (): boolean =>
        heartbeat.isUrgent || !tracker.isLatest(heartbeat) || hasOrders(tracker.ordersFor(heartbeat));
      await wakeup.until(isDue, { timeoutMs: HOLD_MS, signal });
      return tracker.ordersFor(heartbeat);
    },
    leave(identity) {
      settled(() => tracker.leave(identity));
      return {};
    },
  });

  // Time is counted in ticks, so that none of it passes while this process is paused or the laptop sleeps.
  const ticker = every(clock, TICK_MS, () =>
    settled(() => {
      cluster.uptime += TICK_MS;
      cluster.breakDeadlock();
      tracker.expire();
      cluster.expire();
    }),
  );

  const stop = async (): Promise<void> => {
    ticker.cancel();
    await Promise.all([forClients, forMasters, forNodes].map((server) => server.close()));
    store.close();
  };
  try {
    await forNodes.listen(conf.get(resourceTrackerAddress).port);
    await forMasters.listen(conf.get(schedulerAddress).port);
    await forClients.listen(conf.get(resourceManagerAddress).port);
  } catch (error) {
    await stop();
    throw error;
  }
  return { reports, stop };
}
