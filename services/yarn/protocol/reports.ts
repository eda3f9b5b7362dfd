import {
  bool,
  enumeration,
  float,
  int32,
  int64,
  message,
  optional,
  repeated,
  required,
  string,
  type ValueOf,
} from '../../common/protobuf/index.ts';
import { NO_RESOURCE } from '../scheduler/resource.ts';
import { ApplicationId, AttemptId } from './ids.ts';
import { FinalStatus, NodeId, Priority, ResourceMessage } from './records.ts';

const APPLICATION_STATE_NUMBERS = {
  NEW: 1,
  NEW_SAVING: 2,
  SUBMITTED: 3,
  ACCEPTED: 4,
  RUNNING: 5,
  FINISHED: 6,
  FAILED: 7,
  KILLED: 8,
};
export const ApplicationState = enumeration(APPLICATION_STATE_NUMBERS);
export type ApplicationState = ValueOf<typeof ApplicationState>;
export const APPLICATION_STATES = Object.keys(APPLICATION_STATE_NUMBERS) as ApplicationState[];

export function isOver(state: ApplicationState): boolean {
  return state === 'FINISHED' || state === 'FAILED' || state === 'KILLED';
}

const UsageReport = message('ApplicationResourceUsageReport', {
  containers: optional(1, int32, 0),
  reservedContainers: optional(2, int32, 0),
  used: optional(3, ResourceMessage, NO_RESOURCE),
  reserved: optional(4, ResourceMessage, NO_RESOURCE),
  needed: optional(5, ResourceMessage, NO_RESOURCE),
  memorySeconds: optional(6, int64, 0),
  vcoreSeconds: optional(7, int64, 0),
});

export const ApplicationReport = message('ApplicationReport', {
  id: required(1, ApplicationId),
  user: optional(2, string, ''),
  queue: optional(3, string, ''),
  name: optional(4, string, ''),
  /** With `rpcPort`, where the ApplicationMaster said that it listens. */
  host: optional(5, string, ''),
  rpcPort: optional(6, int32, -1),
  state: required(8, ApplicationState),
  trackingUrl: optional(9, string, ''),
  diagnostics: optional(10, string, ''),
  startTime: optional(11, int64, 0),
  finishTime: optional(12, int64, 0),
  finalStatus: optional(13, FinalStatus, 'UNDEFINED'),
  usage: optional(14, UsageReport),
  originalTrackingUrl: optional(15, string, ''),
  attemptId: optional(16, AttemptId),
  progress: optional(17, float, 0),
  type: optional(18, string, ''),
  tags: repeated(20, string),
  priority: optional(23, Priority, 0),
  launchTime: optional(27, int64, 0),
});
export type ApplicationReport = ValueOf<typeof ApplicationReport>;

const NODE_STATE_NUMBERS = {
  NEW: 1,
  RUNNING: 2,
  UNHEALTHY: 3,
  DECOMMISSIONED: 4,
  LOST: 5,
  REBOOTED: 6,
  DECOMMISSIONING: 7,
  SHUTDOWN: 8,
};
export const NodeState = enumeration(NODE_STATE_NUMBERS);
export type NodeState = ValueOf<typeof NodeState>;
export const NODE_STATES = Object.keys(NODE_STATE_NUMBERS) as NodeState[];

export const DEFAULT_RACK = '/default-rack';

export const NodeReport = message('NodeReport', {
  id: required(1, NodeId),
  httpAddress: optional(2, string, ''),
  rack: optional(3, string, DEFAULT_RACK),
  used: optional(4, ResourceMessage, NO_RESOURCE),
  capacity: optional(5, ResourceMessage, NO_RESOURCE),
  containers: optional(6, int32, 0),
  state: required(7, NodeState),
  healthReport: optional(8, string, ''),
  lastHeardAt: optional(9, int64, 0),
  name: optional(1000, string),
});
export type NodeReport = ValueOf<typeof NodeReport>;

const queueFields = {
  name: optional(1, string, ''),
  /** Fractions: of the cluster, of the cluster, and of `capacity`. */
  capacity: optional(2, float, 0),
  maximumCapacity: optional(3, float, 0),
  currentCapacity: optional(4, float, 0),
  state: optional(5, enumeration({ STOPPED: 1, RUNNING: 2, DRAINING: 3 }), 'RUNNING'),
  applications: repeated(7, ApplicationReport),
  preemptionDisabled: optional(11, bool, true),
  path: optional(15, string, ''),
};
const LeafQueueInfo = message('QueueInfo', queueFields);
export type LeafQueueInfo = ValueOf<typeof LeafQueueInfo>;

export const QueueInfo = message('QueueInfo', { ...queueFields, children: repeated(6, LeafQueueInfo) });
export type QueueInfo = ValueOf<typeof QueueInfo>;
