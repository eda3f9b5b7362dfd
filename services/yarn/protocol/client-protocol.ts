import {
  bool,
  Empty,
  enumeration,
  int32,
  int64,
  message,
  optional,
  repeated,
  required,
  string,
  type InputOf,
  type ValueOf,
} from '../../common/protobuf/index.ts';
import { defineProtocol, method } from '../../common/rpc/protocol.ts';
import { ApplicationId } from './ids.ts';
import { LaunchContext, ResourceMessage, ResourceRequest } from './records.ts';
import { ApplicationReport, ApplicationState, NodeReport, NodeState, QueueInfo } from './reports.ts';

export const Submission = message('ApplicationSubmissionContext', {
  id: required(1, ApplicationId),
  name: optional(2, string, 'N/A'),
  queue: optional(3, string, 'default'),
  master: required(5, LaunchContext),
  isUnmanaged: optional(7, bool, false),
  /** 0 leaves it to the ResourceManager. */
  maxAttempts: optional(8, int32, 0),
  /** The size of the ApplicationMaster. MapReduce gives it in `masterRequests` instead. */
  resource: optional(9, ResourceMessage),
  type: optional(10, string, 'YARN'),
  tags: repeated(12, string),
  masterRequests: repeated(17, ResourceRequest),
});
export type Submission = ValueOf<typeof Submission>;

export const ApplicationFilter = message('GetApplicationsRequest', {
  types: repeated(1, string),
  states: repeated(2, ApplicationState),
  users: repeated(3, string),
  queues: repeated(4, string),
  limit: optional(5, int64),
  startedFrom: optional(6, int64),
  startedUntil: optional(7, int64),
  finishedFrom: optional(8, int64),
  finishedUntil: optional(9, int64),
  tags: repeated(10, string),
  name: optional(12, string),
});
export type ApplicationFilter = InputOf<typeof ApplicationFilter>;

const ClusterMetrics = message('YarnClusterMetrics', {
  nodes: optional(1, int32, 0),
  activeNodes: optional(3, int32, 0),
  lostNodes: optional(4, int32, 0),
  shutdownNodes: optional(8, int32, 0),
});

const QueueAcl = message('QueueUserACLInfo', {
  queue: optional(1, string, ''),
  rights: repeated(2, enumeration({ SUBMIT_APPLICATIONS: 1, ADMINISTER_QUEUE: 2 })),
});

const ResourceType = message('ResourceTypeInfo', {
  name: required(1, string),
  units: optional(2, string, ''),
});

export const ApplicationClientProtocol = defineProtocol(
  'org.apache.hadoop.yarn.api.ApplicationClientProtocolPB',
  1,
  {
    getNewApplication: method(
      Empty,
      message('GetNewApplicationResponse', {
        id: required(1, ApplicationId),
        maximum: required(2, ResourceMessage),
      }),
    ),
    submitApplication: method(
      message('SubmitApplicationRequest', { submission: required(1, Submission) }),
      Empty,
    ),
    getApplicationReport: method(
      message('GetApplicationReportRequest', {
        id: required(1, ApplicationId),
        /** Tusker holds its answer for a moment while the application is in this state. */
        awaitChangeFrom: optional(1000, ApplicationState),
      }),
      message('GetApplicationReportResponse', { report: required(1, ApplicationReport) }),
    ),
    forceKillApplication: method(
      message('KillApplicationRequest', { id: required(1, ApplicationId), diagnostics: optional(2, string) }),
      message('KillApplicationResponse', { isComplete: optional(1, bool, false) }),
    ),
    getApplications: method(
      ApplicationFilter,
      message('GetApplicationsResponse', { reports: repeated(1, ApplicationReport) }),
    ),
    getClusterMetrics: method(
      Empty,
      message('GetClusterMetricsResponse', { metrics: required(1, ClusterMetrics) }),
    ),
    getClusterNodes: method(
      message('GetClusterNodesRequest', { states: repeated(1, NodeState) }),
      message('GetClusterNodesResponse', { reports: repeated(1, NodeReport) }),
    ),
    getQueueInfo: method(
      message('GetQueueInfoRequest', {
        name: optional(1, string, ''),
        withApplications: optional(2, bool, false),
        withChildren: optional(3, bool, false),
      }),
      message('GetQueueInfoResponse', { queue: optional(1, QueueInfo) }),
    ),
    getQueueUserAcls: method(Empty, message('GetQueueUserAclsInfoResponse', { acls: repeated(1, QueueAcl) })),
    getResourceTypeInfo: method(
      Empty,
      message('GetAllResourceTypeInfoResponse', { types: repeated(1, ResourceType) }),
    ),
  },
);
