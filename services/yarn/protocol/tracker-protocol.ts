/**
 * Between a NodeManager and the ResourceManager; Tusker's own. A heartbeat states all that the node has and
 * the answer all that it should do, so either may be lost or repeated.
 */
import {
  bool,
  bytes,
  Empty,
  message,
  optional,
  repeated,
  required,
  string,
  type ValueOf,
} from '../../common/protobuf/index.ts';
import { defineProtocol, method } from '../../common/rpc/protocol.ts';
import { StartRequest } from './container-protocol.ts';
import { ApplicationId, ContainerId } from './ids.ts';
import { ContainerStatus, NodeId, ResourceMessage } from './records.ts';
import { ContainerTokenIdentifier } from './tokens.ts';

export const NodeIdentity = message('NodeIdentity', {
  id: required(1, NodeId),
  name: required(2, string),
  httpAddress: required(3, string),
  capacity: required(4, ResourceMessage),
  /** The same for every run on one local directory, though the port may differ. */
  storageId: required(5, string),
  /** New at each start. */
  runId: required(6, string),
});
export type NodeIdentity = ValueOf<typeof NodeIdentity>;

const NodeContainer = message('NodeContainer', {
  grant: required(1, ContainerTokenIdentifier),
  isStopping: optional(2, bool, false),
  exit: optional(3, ContainerStatus),
});
export type NodeContainer = ValueOf<typeof NodeContainer>;

export const Heartbeat = message('Heartbeat', {
  node: required(1, NodeIdentity),
  containers: repeated(2, NodeContainer),
  applications: repeated(3, ApplicationId),
  /** Unless set, the answer waits until there are orders, for at most a second. */
  isUrgent: optional(4, bool, false),
});
export type Heartbeat = ValueOf<typeof Heartbeat>;

export const Orders = message('Orders', {
  /** Signs container tokens. */
  key: required(1, bytes),
  start: repeated(2, StartRequest),
  /** Each with the code and reason that it is to end with. */
  stop: repeated(3, ContainerStatus),
  /** Ended containers that need not be reported again. */
  forget: repeated(4, ContainerId),
  finish: repeated(5, ApplicationId),
});
export type Orders = ValueOf<typeof Orders>;

export const ResourceTrackerProtocol = defineProtocol('tusker.yarn.ResourceTracker', 1, {
  heartbeat: method(Heartbeat, Orders),
  leave: method(NodeIdentity, Empty),
});
