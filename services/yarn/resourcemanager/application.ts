import type { ContainerExit } from '../containers/index.ts';
import type { ContainerTokenIdentifier, FinalStatus, LaunchContext } from '../protocol/index.ts';
import type { Heartbeat, NodeIdentity } from '../protocol/tracker-protocol.ts';
import type { Grant, Resource } from '../scheduler/index.ts';
import type { MasterLink } from './master-link.ts';

export interface Outcome {
  /** FINISHED means that the ApplicationMaster unregistered, whatever it had to report. */
  readonly state: 'FINISHED' | 'FAILED' | 'KILLED';
  readonly finalStatus: FinalStatus;
  readonly diagnostics: string;
}

export interface AttemptRecord {
  readonly startTime: number;
  /** Set once the ApplicationMaster has a place. */
  master?: { readonly containerId: string; readonly nodeId: string; readonly httpAddress: string };
  finishTime?: number;
  diagnostics?: string;
}

/** What survives a restart. */
export interface ApplicationRecord {
  readonly id: string;
  readonly user: string;
  readonly name: string;
  readonly queue: string;
  readonly type: string;
  readonly tags: readonly string[];
  readonly masterResource: Resource;
  readonly maxAttempts: number;
  readonly startTime: number;
  /** The last is the current one. */
  readonly attempts: AttemptRecord[];
  /** Attempts lost with their node are not the application's failures. */
  failures: number;
  memorySeconds: number;
  vcoreSeconds: number;
  launchTime?: number;
  finishTime?: number;
  outcome?: Outcome;
}

export interface Application {
  readonly record: ApplicationRecord;
  masterContext?: LaunchContext;
  /** To the current attempt's ApplicationMaster. */
  link: MasterLink;
  /** Those that hold room, of any attempt. */
  readonly containers: Map<string, PlacedContainer>;
  /** When the current ApplicationMaster is given up for dead. */
  deadline: number;
}

export interface ClusterNode {
  readonly identity: NodeIdentity;
  state: 'RUNNING' | 'LOST' | 'SHUTDOWN';
  deadline: number;
  lastHeardAt: number;
  lastHeartbeat?: Heartbeat;
  /** Aborts when the connection of that heartbeat closes. */
  connection?: AbortSignal;
  readonly containers: Map<string, PlacedContainer>;
}

export interface PlacedContainer {
  readonly identifier: ContainerTokenIdentifier;
  readonly grant: Grant;
  readonly application: Application;
  readonly attempt: number;
  readonly node: ClusterNode;
  readonly grantedAt: number;
  /** Its node has reported it. */
  isLaunched: boolean;
  /** Why it has to stop. */
  verdict?: ContainerExit;
}

export function currentAttempt({ record }: Application): AttemptRecord {
  return record.attempts[record.attempts.length - 1];
}

export function masterContainer(application: Application): PlacedContainer | undefined {
  return application.containers.get(currentAttempt(application).master?.containerId ?? '');
}
