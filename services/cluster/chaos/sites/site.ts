import type { Configuration } from '../../../common/config/configuration.ts';
import type { Placement } from '../../topology.ts';
import type { DaemonState, Order } from '../keeper-protocol.ts';

export interface ObservedDaemon extends Placement {
  readonly state: DaemonState;
}

/** A cluster as seen from where its daemons can be reached: this machine, or one of its containers. */
export interface Site {
  readonly conf: Configuration;
  readonly placements: readonly Placement[];
  readonly faultsDirectory: string;
  token(): string;
  observe(): Promise<ObservedDaemon[]>;
  /** Resolves once the order has taken effect; after `start`, once the daemons listen. */
  order(daemons: readonly Placement[], order: Order): Promise<void>;
  /** For `Faults.nodeAt`. */
  locateNodes(): Promise<Record<string, string>>;
}
