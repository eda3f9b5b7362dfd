import { formatAddress } from '../../../common/address.ts';
import { ioError } from '../../../common/errors.ts';
import { displayName, transferAddress, type AdminState, type DatanodeId } from '../../protocol/blocks.ts';
import {
  unregisteredNode,
  type Registration,
  type Session,
  type StorageReport,
} from '../../protocol/datanode-protocol.ts';
import type { Basis } from '../basis.ts';
import { Orders } from './orders.ts';

/** The replica map stores a node's index in 16 bits. */
const MAX_NODES = 0xffff;

/** What belongs to one registration, and ends with it. */
export interface NodeSession {
  readonly token: string;
  readonly orders: Orders;
  reportSequence: number;
  /** Whether a full report has come in. */
  hasReported: boolean;
  /** During a full report: a flag for each block row that the node was thought to hold, and has not listed. */
  unlisted?: Uint8Array;
}

/** The NameNode's record of a DataNode. */
export class DataNode {
  rack = '';
  adminState: AdminState = 'NORMAL';
  isAlive = false;
  heardAt = 0;
  /** Aborts when the node's connection closes. */
  link: AbortSignal | undefined;
  lastReportWallTime = 0;
  capacity = 0;
  dfsUsed = 0;
  remaining = 0;
  blockPoolUsed = 0;
  activeTransfers = 0;
  replicaCount = 0;
  copiesUnderWay = 0;

  constructor(
    readonly index: number,
    public registration: Registration,
    public session: NodeSession,
  ) {}

  get id(): DatanodeId {
    return this.registration.id;
  }

  get uuid(): string {
    return this.id.datanodeUuid;
  }

  get name(): string {
    return displayName(this.id);
  }

  get orders(): Orders {
    return this.session.orders;
  }

  /** Neither decommissioned nor on its way there. */
  get isInService(): boolean {
    return this.adminState === 'NORMAL';
  }

  noteStorages(storages: readonly StorageReport[]): void {
    for (const figure of ['capacity', 'dfsUsed', 'remaining', 'blockPoolUsed'] as const) {
      this[figure] = storages.reduce((sum, storage) => sum + storage[figure], 0);
    }
  }
}

export const addressOf = (id: DatanodeId): string => formatAddress(transferAddress(id));

export const namesOf = (nodes: readonly DataNode[]): string => nodes.map((node) => node.name).join(', ');

/** Every DataNode that has registered since the NameNode started. */
export class DataNodes {
  /** The live nodes that may be given new replicas. */
  inService: DataNode[] = [];
  private readonly inServiceByRack = new Map<string, DataNode[]>();
  private readonly inServiceByName = new Map<string, DataNode[]>();
  private readonly byAddress = new Map<string, DataNode>();
  private readonly byUuid = new Map<string, DataNode>();
  private readonly byHost = new Map<string, DataNode | undefined>();
  /** Index 0 stands for no node. */
  private readonly byIndex: (DataNode | undefined)[] = [undefined];

  constructor(private readonly basis: Basis) {}

  get rackCount(): number {
    return this.inServiceByRack.size;
  }

  inRack(rack: string): readonly DataNode[] {
    return this.inServiceByRack.get(rack) ?? [];
  }

  named(name: string | undefined): readonly DataNode[] {
    return this.inServiceByName.get(name ?? '') ?? [];
  }

  /** The node, live or dead, that last registered with this transfer address. */
  lastAt(address: string): DataNode | undefined {
    const node = this.byAddress.get(address);
    return node && addressOf(node.id) === address ? node : undefined;
  }

  all(): DataNode[] {
    return [...this.byUuid.values()];
  }

  live(): DataNode[] {
    return this.all().filter((node) => node.isAlive);
  }

  find(uuid: string): DataNode | undefined {
    return this.byUuid.get(uuid);
  }

  at(index: number): DataNode {
    return this.byIndex[index] as DataNode;
  }

  /** The live node at this IP address, unless there are several. */
  aloneAt(host: string): DataNode | undefined {
    return this.byHost.get(host);
  }

  liveAmong(uuids: readonly string[]): DataNode[] {
    return uuids.map((uuid) => this.find(uuid)).filter((node): node is DataNode => node?.isAlive === true);
  }

  /** A stale node is given no work, and readers try it last. */
  isFresh(node: DataNode): boolean {
    const { clock, timings } = this.basis;
    return node.isAlive && !node.link?.aborted && clock.now() - node.heardAt <= timings.stale;
  }

  /** Gives the node a new session, and a record if it has none. */
  open(registration: Registration): DataNode {
    const { random, clock } = this.basis;
    const token = random.bytes(12).toString('hex');
    const session = { token, orders: new Orders(clock), reportSequence: -1, hasReported: false };
    const known = this.find(registration.id.datanodeUuid);
    const node = known ? Object.assign(known, { registration, session }) : this.add(registration, session);
    this.byAddress.set(addressOf(node.id), node);
    return node;
  }

  private add(registration: Registration, session: NodeSession): DataNode {
    const gap = this.byIndex.indexOf(undefined, 1);
    const node = new DataNode(gap > 0 ? gap : this.byIndex.length, registration, session);
    if (node.index > MAX_NODES) throw ioError(`A NameNode takes at most ${MAX_NODES} DataNodes`);
    this.byUuid.set(node.uuid, node);
    this.byIndex[node.index] = node;
    return node;
  }

  /** The sender of a call, which has thereby been heard from. */
  heardFrom({ datanodeUuid, token }: Session, link: AbortSignal): DataNode {
    const node = this.find(datanodeUuid);
    if (!node?.isAlive || node.session.token !== token) {
      throw unregisteredNode(`DataNode ${datanodeUuid} must register again`);
    }
    node.heardAt = this.basis.clock.now();
    node.link = link;
    return node;
  }

  /** The node must be dead, and so hold no replica. */
  remove(node: DataNode): void {
    this.byUuid.delete(node.uuid);
    this.byAddress.delete(addressOf(node.id));
    this.byIndex[node.index] = undefined;
  }

  /** To be called when a node's life, rack or admin state has changed. */
  recount(): void {
    this.inService = [];
    for (const index of [this.inServiceByRack, this.inServiceByName, this.byHost]) index.clear();
    for (const node of this.live()) this.count(node);
  }

  /** Does as much as `recount`, for a node that was not alive before. */
  count(node: DataNode): void {
    this.byHost.set(node.id.ipAddr, this.byHost.has(node.id.ipAddr) ? undefined : node);
    if (!node.isInService) return;
    this.inService.push(node);
    append(this.inServiceByRack, node.rack, node);
    append(this.inServiceByName, node.name, node);
  }
}

function append(groups: Map<string, DataNode[]>, key: string, node: DataNode): void {
  if (!groups.get(key)?.push(node)) groups.set(key, [node]);
}
