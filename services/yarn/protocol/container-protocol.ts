import {
  bytes,
  Empty,
  enumeration,
  message,
  optional,
  repeated,
  required,
  string,
  type ValueOf,
} from '../../common/protobuf/index.ts';
import { defineProtocol, method } from '../../common/rpc/protocol.ts';
import { Token } from '../../common/rpc/token.ts';
import { ContainerId } from './ids.ts';
import { entryOf } from './mapped.ts';
import { ContainerStatus, LaunchContext } from './records.ts';

export const StartRequest = message('StartContainerRequest', {
  context: required(1, LaunchContext),
  /** Says which container this is, whose it is and how large. */
  token: required(2, Token),
});
export type StartRequest = ValueOf<typeof StartRequest>;

export const ContainerFailure = message('ContainerExceptionMap', {
  id: required(1, ContainerId),
  error: required(
    2,
    message('SerializedException', {
      message: optional(1, string, ''),
      trace: optional(2, string, ''),
      className: optional(3, string, ''),
    }),
  ),
});
export type ContainerFailure = ValueOf<typeof ContainerFailure>;

const ContainerIds = message('ContainerIds', { ids: repeated(1, ContainerId) });

export const ContainerManagementProtocol = defineProtocol(
  'org.apache.hadoop.yarn.api.ContainerManagementProtocolPB',
  1,
  {
    startContainers: method(
      message('StartContainersRequest', { requests: repeated(1, StartRequest) }),
      message('StartContainersResponse', {
        services: repeated(1, entryOf(bytes)),
        succeeded: repeated(2, ContainerId),
        failed: repeated(3, ContainerFailure),
      }),
    ),
    stopContainers: method(
      ContainerIds,
      message('StopContainersResponse', {
        succeeded: repeated(1, ContainerId),
        failed: repeated(2, ContainerFailure),
      }),
    ),
    getContainerStatuses: method(
      ContainerIds,
      message('GetContainerStatusesResponse', {
        statuses: repeated(1, ContainerStatus),
        failed: repeated(2, ContainerFailure),
      }),
    ),
    signalToContainer: method(
      message('SignalContainerRequest', {
        id: required(1, ContainerId),
        signal: required(2, enumeration({ SIGQUIT: 1, SIGTERM: 2, SIGKILL: 3 })),
      }),
      Empty,
    ),
  },
);
