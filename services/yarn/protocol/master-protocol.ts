import {
  bool,
  Empty,
  enumeration,
  float,
  int32,
  message,
  optional,
  repeated,
  required,
  string,
  type InputOf,
  type ValueOf,
} from '../../common/protobuf/index.ts';
import { defineProtocol, method } from '../../common/rpc/protocol.ts';
import { Token } from '../../common/rpc/token.ts';
import { NO_RESOURCE } from '../scheduler/resource.ts';
import { ContainerId } from './ids.ts';
import {
  ContainerStatus,
  FinalStatus,
  GrantedContainer,
  NodeId,
  Priority,
  ResourceMessage,
  ResourceRequest,
} from './records.ts';
import { NodeReport } from './reports.ts';

export const MasterRegistration = message('RegisterApplicationMasterRequest', {
  host: optional(1, string, ''),
  rpcPort: optional(2, int32, -1),
  trackingUrl: optional(3, string, ''),
});
export type MasterRegistration = ValueOf<typeof MasterRegistration>;

export const MasterWelcome = message('RegisterApplicationMasterResponse', {
  maximum: required(1, ResourceMessage),
  queue: optional(5, string, ''),
  resourceTypes: repeated(7, enumeration({ MEMORY: 0, CPU: 1 })),
  servesAwaitNews: optional(1000, bool, false),
});
export type MasterWelcome = ValueOf<typeof MasterWelcome>;

export const MasterFarewell = message('FinishApplicationMasterRequest', {
  diagnostics: optional(1, string, ''),
  trackingUrl: optional(2, string, ''),
  finalStatus: optional(3, FinalStatus, 'UNDEFINED'),
});
export type MasterFarewell = ValueOf<typeof MasterFarewell>;

export const AllocateRequest = message('AllocateRequest', {
  asks: repeated(1, ResourceRequest),
  releases: repeated(2, ContainerId),
  blacklist: optional(
    3,
    message('ResourceBlacklistRequest', { added: repeated(1, string), removed: repeated(2, string) }),
  ),
  /** That of the last response received. A repeat gets the same answer again. */
  responseId: optional(4, int32, 0),
  progress: optional(5, float, 0),
  resizes: repeated(7, Empty),
  constrainedAsks: repeated(10, Empty),
});
export type AllocateRequest = ValueOf<typeof AllocateRequest>;

export const AllocateResponse = message('AllocateResponse', {
  responseId: optional(2, int32, 0),
  granted: repeated(3, GrantedContainer),
  completed: repeated(4, ContainerStatus),
  headroom: optional(5, ResourceMessage, NO_RESOURCE),
  updatedNodes: repeated(6, NodeReport),
  nodeCount: optional(7, int32, 0),
  nodeTokens: repeated(9, message('NMToken', { nodeId: required(1, NodeId), token: required(2, Token) })),
  renewedToken: optional(12, Token),
  priority: optional(13, Priority, 0),
  waitReason: optional(1000, string),
  /** Tusker's own: a container that is given back would go to another application. */
  hasRivals: optional(1001, bool),
});
export type AllocateResponse = ValueOf<typeof AllocateResponse>;
export type AllocateResponseInput = InputOf<typeof AllocateResponse>;

export const ApplicationMasterProtocol = defineProtocol(
  'org.apache.hadoop.yarn.api.ApplicationMasterProtocolPB',
  1,
  {
    registerApplicationMaster: method(MasterRegistration, MasterWelcome),
    allocate: method(AllocateRequest, AllocateResponse),
    finishApplicationMaster: method(
      MasterFarewell,
      message('FinishApplicationMasterResponse', { isUnregistered: optional(1, bool, false) }),
    ),
    /** Tusker's own: returns once `allocate` would bring news, or after a second. */
    awaitNews: method(Empty, Empty),
  },
);
