/** The parts that YARN's protocols share. Fields numbered from 1000 are Tusker's; stock peers skip them. */
import { formatAddress, parseAddress } from '../../common/address.ts';
import { parsePath } from '../../common/fs/path.ts';
import {
  bool,
  bytes,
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
import { Token } from '../../common/rpc/token.ts';
import { ContainerId } from './ids.ts';
import { entryOf, mapped } from './mapped.ts';

export const ResourceMessage = message('Resource', {
  memoryMb: optional(1, int64, 0),
  vcores: optional(2, int32, 0),
});

export const Priority = mapped(
  message('Priority', { priority: optional(1, int32, 0) }),
  ({ priority }) => priority,
  (priority) => ({ priority }),
);

/** `host:port` of a NodeManager's container protocol. */
export const NodeId = mapped(
  message('NodeId', { host: optional(1, string, ''), port: optional(2, int32, 0) }),
  formatAddress,
  parseAddress,
);

const Uri = mapped(
  message('URL', {
    scheme: optional(1, string),
    host: optional(2, string),
    port: optional(3, int32, -1),
    file: optional(4, string, ''),
  }),
  ({ scheme, host = '', port, file }) =>
    scheme ? `${scheme}://${host}${port > 0 ? `:${port}` : ''}${file}` : file,
  (uri) => {
    const { scheme, authority, path } = parsePath(uri);
    const server =
      authority && /:\d+$/.test(authority) ? parseAddress(authority) : { host: authority, port: -1 };
    return { scheme, ...server, file: path };
  },
);

const LocalResourceMessage = message('LocalResource', {
  uri: required(1, Uri),
  size: required(2, int64),
  timestamp: required(3, int64),
  type: required(4, enumeration({ ARCHIVE: 1, FILE: 2, PATTERN: 3 })),
  visibility: required(5, enumeration({ PUBLIC: 1, PRIVATE: 2, APPLICATION: 3 })),
  pattern: optional(6, string),
});

export const LaunchContext = message('ContainerLaunchContext', {
  resources: repeated(1, entryOf(LocalResourceMessage)),
  /** A credentials file. */
  tokens: optional(2, bytes),
  serviceData: repeated(3, entryOf(bytes)),
  environment: repeated(4, entryOf(string)),
  /** Joined with spaces and run by bash. */
  commands: repeated(5, string),
});
export type LaunchContext = ValueOf<typeof LaunchContext>;
export type LaunchContextInput = InputOf<typeof LaunchContext>;

export const ANY_HOST = '*';

export const ResourceRequest = message('ResourceRequest', {
  priority: optional(1, Priority, 0),
  /** A host, a rack (which begins with a slash) or `ANY_HOST`, whose count is the whole demand. */
  place: optional(2, string, ANY_HOST),
  resource: required(3, ResourceMessage),
  count: optional(4, int32, 0),
  relaxLocality: optional(5, bool, true),
  labelExpression: optional(6, string),
  executionType: optional(7, message('ExecutionTypeRequest', {})),
  requestId: optional(8, int64, -1),
});
export type ResourceRequest = ValueOf<typeof ResourceRequest>;

export const GrantedContainer = message('Container', {
  id: required(1, ContainerId),
  nodeId: required(2, NodeId),
  httpAddress: optional(3, string, ''),
  resource: required(4, ResourceMessage),
  priority: optional(5, Priority, 0),
  token: required(6, Token),
  requestId: optional(8, int64, -1),
  nodeName: optional(1000, string),
});
export type GrantedContainer = ValueOf<typeof GrantedContainer>;

const ContainerState = enumeration({ NEW: 1, RUNNING: 2, COMPLETE: 3 });

export const ContainerStatus = message('ContainerStatus', {
  id: required(1, ContainerId),
  state: optional(2, ContainerState, 'NEW'),
  diagnostics: optional(3, string, ''),
  exitCode: optional(4, int32, -1000),
});
export type ContainerStatus = ValueOf<typeof ContainerStatus>;

export const FinalStatus = enumeration({ UNDEFINED: 0, SUCCEEDED: 1, FAILED: 2, KILLED: 3, ENDED: 4 });
export type FinalStatus = ValueOf<typeof FinalStatus>;
