import { parseAddress } from '../../common/address.ts';
import { ExitStatus } from '../containers/container-spec.ts';
import { parseContainerId } from '../protocol/index.ts';
import type { Heartbeat, NodeContainer, NodeIdentity, Orders } from '../protocol/tracker-protocol.ts';
import { launchExpiry, nodeExpiry } from '../settings.ts';
import {
  currentAttempt,
  masterContainer,
  type Application,
  type ClusterNode,
  type PlacedContainer,
} from './application.ts';
import type { Cluster } from './cluster.ts';
import type { TokenIssuer } from './token-issuer.ts';

/** A live node dials again at once, so one whose connection has closed is not given the whole expiry. */
const REDIAL_MS = 2500;

const UNKNOWN_CONTAINER = {
  exitCode: ExitStatus.killedByResourceManager,
  diagnostics: 'The ResourceManager has given it up.',
};

export function hasOrders({ start, stop, finish }: Orders): boolean {
  return start.length + stop.length + finish.length > 0;
}

/** Brings what the nodes report and what the cluster believes into agreement. */
export class NodeTracker {
  /** The latest run of each node, alive or not, by its storage id. */
  readonly known = new Map<string, ClusterNode>();

  constructor(
    private readonly cluster: Cluster,
    private readonly tokens: TokenIssuer,
  ) {}

  /** False if it changed nothing but the node's deadline, as most do. */
  hear(heartbeat: Heartbeat, connection?: AbortSignal): boolean {
    const { cluster } = this;
    const known = cluster.nodes.get(heartbeat.node.id);
    const node = known?.identity.runId === heartbeat.node.runId ? known : this.join(heartbeat.node);
    node.deadline = cluster.uptime + cluster.options.conf.get(nodeExpiry);
    node.lastHeartbeat = heartbeat;
    node.connection = connection;
    node.lastHeardAt = cluster.options.wallTime();
    let hasNews = node !== known;
    for (const reported of heartbeat.containers) {
      const container = node.containers.get(reported.grant.id) ?? this.adopt(reported);
      if (!container) continue;
      hasNews ||= !container.isLaunched || reported.exit !== undefined;
      container.isLaunched = true;
      if (reported.exit) cluster.containerEnded(container, reported.exit);
    }
    if (node !== known) this.retryMastersMissingFrom(node);
    return hasNews;
  }

  /** A node sends a new heartbeat as soon as it has news, and no longer listens for the answer to the last. */
  isLatest(heartbeat: Heartbeat): boolean {
    return this.cluster.nodes.get(heartbeat.node.id)?.lastHeartbeat === heartbeat;
  }

  ordersFor({ node: identity, containers, applications }: Heartbeat): Orders {
    const { cluster, tokens } = this;
    const placed = cluster.nodes.get(identity.id)?.containers ?? new Map<string, PlacedContainer>();
    const orders: Orders = { key: tokens.nodeKey, start: [], stop: [], forget: [], finish: [] };
    for (const container of placed.values()) {
      const { masterContext } = container.application;
      if (container.grant.isMaster && !container.isLaunched && masterContext) {
        orders.start.push(tokens.masterLaunch(container, masterContext));
      }
    }
    for (const {
      grant: { id },
      exit,
      isStopping,
    } of containers) {
      if (exit) {
        if (!cluster.applications.get(parseContainerId(id).application)?.link.awaitsConfirmation(id))
          orders.forget.push(id);
      } else if (!isStopping) {
        const verdict = placed.has(id) ? placed.get(id)?.verdict : UNKNOWN_CONTAINER;
        if (verdict) orders.stop.push({ id, state: 'COMPLETE', ...verdict });
      }
    }
    orders.finish = applications.filter((id) => {
      const application = cluster.applications.get(id);
      return !application || (application.record.outcome !== undefined && !masterContainer(application));
    });
    return orders;
  }

  leave({ id, runId }: NodeIdentity): void {
    const node = this.cluster.nodes.get(id);
    if (node?.identity.runId === runId) this.lose(node, 'SHUTDOWN');
  }

  expire(): void {
    const { nodes, uptime } = this.cluster;
    for (const node of nodes.values()) {
      if (node.connection?.aborted) node.deadline = Math.min(node.deadline, uptime + REDIAL_MS);
      if (node.deadline <= uptime) this.lose(node, 'LOST');
    }
  }

  private join(identity: NodeIdentity): ClusterNode {
    const { cluster } = this;
    const { id, name, capacity, storageId } = identity;
    for (const earlierRun of [this.known.get(storageId), cluster.nodes.get(id)]) {
      if (earlierRun?.state === 'RUNNING') this.lose(earlierRun, 'LOST');
    }
    const node: ClusterNode = {
      identity,
      state: 'RUNNING',
      deadline: Infinity,
      lastHeardAt: 0,
      containers: new Map(),
    };
    this.known.set(storageId, node);
    cluster.nodes.set(id, node);
    cluster.scheduler.addNode({ id, names: [name, parseAddress(id).host], capacity });
    cluster.options.log.info(`${name} joined as ${id}`);
    return node;
  }

  private lose(node: ClusterNode, state: 'LOST' | 'SHUTDOWN'): void {
    const { cluster } = this;
    const { id, name } = node.identity;
    node.state = state;
    cluster.nodes.delete(id);
    cluster.scheduler.removeNode(id);
    cluster.options.log.warn(`${name} (${id}) is ${state}`);
    const exit = {
      exitCode: ExitStatus.aborted,
      diagnostics: `Container released on a *lost* node, ${name}.`,
    };
    for (const container of node.containers.values()) cluster.containerEnded(container, exit);
    for (const { link } of cluster.active) if (link.registration) link.tellNode(node);
  }

  /** Takes back a container that was granted before this ResourceManager started, if it is still wanted. */
  private adopt({ grant: identifier }: NodeContainer): PlacedContainer | undefined {
    const { cluster } = this;
    const { application: applicationId, attempt, epoch } = parseContainerId(identifier.id);
    const application = cluster.applications.get(applicationId);
    if (!application || epoch >= cluster.options.store.identity.epoch) return undefined;
    const { record, link } = application;
    if (record.outcome || attempt !== record.attempts.length || link.hasEnded(identifier.id))
      return undefined;
    const isMaster = currentAttempt(application).master?.containerId === identifier.id;
    const grant = { ...identifier, applicationId, isMaster };
    cluster.scheduler.restore(grant);
    if (isMaster && !link.registration)
      application.deadline = cluster.uptime + cluster.options.conf.get(launchExpiry);
    return cluster.place(application, grant, identifier);
  }

  private retryMastersMissingFrom({ identity }: ClusterNode): void {
    const isMissing = (application: Application): boolean =>
      currentAttempt(application).master?.nodeId === identity.id && !masterContainer(application);
    for (const application of [...this.cluster.active].filter(isMissing)) {
      this.cluster.endAttempt(application, {
        exitCode: ExitStatus.aborted,
        diagnostics: `${identity.name} no longer runs it.`,
      });
    }
  }
}
