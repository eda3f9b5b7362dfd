import type { Resource } from './resource.ts';

export interface QueuePolicy {
  readonly name: string;
  /** The fraction of the cluster that is the queue's when every queue is busy. */
  readonly share: number;
  /** The fraction that it may grow to when the others are idle. */
  readonly limit: number;
}

export interface NodeSpec {
  readonly id: string;
  /** Every host name by which an ask may mean this node. */
  readonly names: readonly string[];
  readonly capacity: Resource;
}

/** A wish for containers of one size. Its identity is its priority, request id and size. */
export interface Ask {
  /** An application's lowest number is served first. */
  readonly priority: number;
  readonly requestId?: number;
  readonly resource: Resource;
  /** How many more are wanted in all. Each grant takes one off. */
  readonly count: number;
  /** How many of them would be best on each host. */
  readonly hosts?: ReadonlyMap<string, number>;
  readonly onlyOnHosts?: boolean;
  readonly isMaster?: boolean;
}

export interface Grant {
  readonly applicationId: string;
  readonly nodeId: string;
  readonly resource: Resource;
  readonly priority: number;
  readonly requestId: number;
  readonly isMaster: boolean;
}

export interface Node extends NodeSpec {
  free: Resource;
  masters: number;
  readonly grants: Set<Grant>;
}

export interface PendingAsk extends Required<Ask> {
  count: number;
  readonly hosts: Map<string, number>;
}

export interface Queue extends QueuePolicy {
  used: Resource;
  usedByMasters: Resource;
  readonly users: Map<string, QueueUser>;
}

export interface QueueUser {
  readonly name: string;
  readonly queue: Queue;
  used: Resource;
  applications: number;
  /** Those with asks, oldest first. */
  readonly wantingMaster: Set<Application>;
  readonly wantingTasks: Set<Application>;
}

export interface Application {
  readonly id: string;
  /** Lower for an older one. */
  readonly sequence: number;
  readonly user: QueueUser;
  master?: Grant;
  avoided: ReadonlySet<string>;
  /** By priority, then by the rest of an ask's identity. */
  readonly asks: Map<number, Map<string, PendingAsk>>;
}
