/** Tusker's own protocol, by which the console looks inside a NameNode. Times are milliseconds since 1970. */
import { jsonMethod } from '../../common/rpc/json-method.ts';
import { defineProtocol } from '../../common/rpc/protocol.ts';
import type { Address } from '../../common/address.ts';
import type { AdminState } from './blocks.ts';

/** A stale node has fallen silent, but not for long enough to lose its replicas. */
export type Liveness = 'live' | 'stale' | 'dead';

export interface NodeOverview {
  readonly name: string;
  readonly rack: string;
  readonly liveness: Liveness;
  readonly adminState: AdminState;
  readonly heardAt: number;
  readonly capacity: number;
  readonly used: number;
  readonly remaining: number;
  readonly replicas: number;
  readonly ipc: Address;
}

export type NameNodeEvent = { readonly at: number } & (
  | { readonly type: 'started' | 'safeModeOn' | 'safeModeOff' }
  | { readonly type: Liveness | 'joined' | 'decommissioning' | 'decommissioned'; readonly node: string }
  | { readonly type: 'checkpoint' | 'copied' | 'corrupt'; readonly count: number }
);

export interface Overview {
  readonly name: string;
  /** Why it is on. Absent when it is off. */
  readonly safeMode?: string;
  readonly deadAfterMs: number;
  readonly files: number;
  readonly directories: number;
  readonly blocks: number;
  readonly underReplicated: number;
  readonly corrupt: number;
  readonly missing: number;
  readonly lastTxid: number;
  readonly imageTxid: number;
  readonly checkpointedAt: number;
  readonly nodes: readonly NodeOverview[];
  /** The latest, oldest first. */
  readonly events: readonly NameNodeEvent[];
}

export interface Entry {
  readonly name: string;
  readonly isDirectory: boolean;
  /** For a directory, of all that lies under it. */
  readonly length: number;
  /** A directory's children, or a file's blocks. */
  readonly parts: number;
  readonly replication: number;
  readonly blockSize: number;
  readonly owner: string;
  readonly group: string;
  readonly mode: number;
  readonly modifiedAt: number;
  readonly isOpen: boolean;
}

export interface Replica {
  readonly node: string;
  readonly state: 'stored' | 'corrupt' | 'writing' | 'arriving';
  /** How much of a replica that is being written the node holds. The NameNode itself does not know. */
  readonly length?: number;
}

export interface MappedBlock {
  readonly id: number;
  readonly stamp: number;
  readonly length: number;
  /** A block that is being written has them in the order of its pipeline. */
  readonly replicas: readonly Replica[];
  /** The node that has been asked to make the arriving replicas. */
  readonly copiedFrom?: string;
}

export interface PageRequest {
  readonly path: string;
  readonly offset: number;
  /** Only the children whose names start with this. */
  readonly prefix: string;
}

/** One page of a directory's children, or of a file's blocks. */
export interface PathPage {
  readonly path: string;
  readonly entry: Entry;
  readonly offset: number;
  readonly pageSize: number;
  readonly total: number;
  readonly children: readonly Entry[];
  readonly blocks: readonly MappedBlock[];
  readonly poolId: string;
  /** Only for a file. */
  readonly nodes: readonly Pick<NodeOverview, 'name' | 'liveness' | 'ipc'>[];
}

export interface LoggedEdit {
  readonly txid: number;
  readonly op: string;
  readonly fields: Readonly<Record<string, unknown>>;
}

export interface Journal {
  readonly directory: string;
  readonly files: readonly { readonly name: string; readonly size: number }[];
  readonly imageTxid: number;
  /** The latest since the NameNode started, newest first. */
  readonly edits: readonly LoggedEdit[];
}

export const InspectionProtocol = defineProtocol('tusker.hdfs.InspectionProtocol', 1, {
  getOverview: jsonMethod<object, Overview>(),
  getPage: jsonMethod<PageRequest, PathPage>(),
  /** For superusers. */
  getJournal: jsonMethod<object, Journal>(),
});
