import { DEFAULT_RACK, type DatanodeId } from '../../protocol/blocks.ts';
import { disallowedNode, type Registration } from '../../protocol/datanode-protocol.ts';
import type { Basis } from '../basis.ts';
import { addressOf, type DataNode, type DataNodes } from './data-nodes.ts';
import type { OpenBlocks } from './open-blocks.ts';
import type { Redundancy } from './redundancy.ts';
import type { ReplicaMap } from './replica-map.ts';

/** An entry is a node's name, host or IP address, with or without its transfer port. */
export interface HostLists {
  /** Empty lets every node in. */
  readonly included: ReadonlySet<string>;
  readonly excluded: ReadonlySet<string>;
  readonly racks: ReadonlyMap<string, string>;
}

function aliasesOf({ nodeName, hostName, ipAddr, xferPort }: DatanodeId): string[] {
  return [nodeName ?? hostName, hostName, ipAddr].flatMap((host) => [`${host}:${xferPort}`, host]);
}

/** How DataNodes join, die and retire. */
export class Membership {
  private lists: HostLists = { included: new Set(), excluded: new Set(), racks: new Map() };

  constructor(
    private readonly basis: Basis,
    private readonly nodes: DataNodes,
    private readonly replicas: ReplicaMap,
    private readonly redundancy: Redundancy,
    private readonly openBlocks: OpenBlocks,
  ) {}

  register(registration: Registration, link: AbortSignal): DataNode {
    const { id } = registration;
    const address = addressOf(id);
    if (!this.isIncluded(id)) throw disallowedNode(`The DataNode at ${address} is not listed in dfs.hosts`);
    const namesake = this.nodes.find(id.datanodeUuid);
    if (namesake && addressOf(namesake.id) !== address && this.nodes.isFresh(namesake)) {
      throw disallowedNode(
        `The DataNode at ${addressOf(namesake.id)} already has the identity ${id.datanodeUuid}: ` +
          'was its data directory copied?',
      );
    }
    const former = this.nodes.lastAt(address);
    if (former && former !== namesake) {
      this.bury(former, 'a node with new storage has taken its address');
      this.nodes.remove(former);
    }

    const node = this.nodes.open(registration);
    const wasAlive = node.isAlive;
    this.openBlocks.forgetNode(node);
    Object.assign(node, { isAlive: true, adminState: 'NORMAL', heardAt: this.basis.clock.now(), link });
    node.noteStorages(registration.storages);
    this.applyLists(node);
    if (wasAlive) this.nodes.recount();
    else this.nodes.count(node);
    this.basis.log.info(`DataNode ${node.name} has registered from ${address}, in rack ${node.rack}`);
    return node;
  }

  setLists(lists: HostLists): void {
    this.lists = lists;
    for (const node of this.nodes.all()) {
      this.applyLists(node);
      if (!this.isIncluded(node.id)) this.bury(node, 'it is no longer listed in dfs.hosts');
    }
    this.nodes.recount();
    this.redundancy.reviewAll();
  }

  buryDeadNodes(): void {
    const { clock, timings } = this.basis;
    for (const node of this.nodes.live()) {
      const silence = clock.now() - node.heardAt;
      if (silence > timings.dead)
        this.bury(node, `it has sent no heartbeat for ${Math.round(silence / 1000)} s`);
    }
  }

  finishDecommissions(): void {
    for (const node of this.nodes.all()) {
      // A node that died on the way may hold the only replica of a block.
      if (node.adminState !== 'DECOMMISSION_INPROGRESS' || !node.isAlive || this.isNeeded(node)) continue;
      node.adminState = 'DECOMMISSIONED';
      this.basis.log.info(`DataNode ${node.name} is decommissioned, and can be stopped`);
    }
  }

  private isNeeded(node: DataNode): boolean {
    if (!node.session.hasReported) return true;
    if (this.basis.tree.openFiles.all().some((file) => file.pipeline.includes(node.uuid))) return true;
    let isNeeded = false;
    this.replicas.forEachBlockOn(node, (block) => {
      if (isNeeded) return;
      const serving = this.replicas
        .holders(block)
        .filter((other) => other.isInService && this.nodes.isFresh(other));
      isNeeded = serving.length === 0 || this.redundancy.shortfall(block, serving) > 0;
    });
    return isNeeded;
  }

  private bury(node: DataNode, reason: string): void {
    if (!node.isAlive) return;
    this.basis.log.warn(`DataNode ${node.name} is dead, with ${node.replicaCount} replicas: ${reason}`);
    node.isAlive = false;
    this.replicas.forEachBlockOn(node, (block) => this.replicas.remove(block, node));
    this.openBlocks.forgetNode(node);
    this.nodes.recount();
    this.redundancy.reviewAll();
  }

  private isIncluded(id: DatanodeId): boolean {
    const { included } = this.lists;
    return included.size === 0 || aliasesOf(id).some((alias) => included.has(alias));
  }

  private applyLists(node: DataNode): void {
    const aliases = aliasesOf(node.id);
    const listedRack = aliases.map((alias) => this.lists.racks.get(alias)).find((rack) => rack !== undefined);
    node.rack = (listedRack ?? node.registration.rack ?? DEFAULT_RACK).replace(/^\/?/, '/');
    const isExcluded = aliases.some((alias) => this.lists.excluded.has(alias));
    if (isExcluded !== node.isInService) return;
    const retiring = node.isAlive ? 'DECOMMISSION_INPROGRESS' : 'DECOMMISSIONED';
    node.adminState = isExcluded ? retiring : 'NORMAL';
    this.basis.log.info(
      `DataNode ${node.name} is ${isExcluded ? 'being decommissioned' : 'back in service'}`,
    );
  }
}
