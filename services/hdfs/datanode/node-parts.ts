import type { Address } from '../../common/address.ts';
import type { DaemonContext } from '../../common/daemon.ts';
import type { DatanodeId } from '../protocol/blocks.ts';
import type { Dialer } from '../transfer/dialer.ts';
import type { Storage } from './storage/storage.ts';

/** What the parts of one DataNode share. */
export interface NodeParts extends DaemonContext {
  readonly storage: Storage;
  readonly dialer: Dialer;
  /** How long to wait for another DataNode. */
  readonly peerTimeoutMs: number;
  /** Aborts when the DataNode stops. */
  readonly stopping: AbortSignal;
  /** Where this node must dial another, which a client may have named by its published address. */
  readonly trueAddress: (poolId: string, node: DatanodeId) => Promise<Address>;
}
