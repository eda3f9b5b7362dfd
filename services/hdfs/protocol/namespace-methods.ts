/** The calls of ClientProtocol that read or change the tree of names. */
import {
  bool,
  bytes,
  Empty,
  int64,
  message,
  optional,
  repeated,
  required,
  string,
  uint32,
} from '../../common/protobuf/index.ts';
import { method } from '../../common/rpc/protocol.ts';
import { LocatedBlocks, StorageType } from './blocks.ts';
import {
  BooleanResult,
  ContentSummary,
  DirectoryListing,
  PathRequest,
  Permission,
  QuotaUsage,
  StatusResponse,
} from './file-messages.ts';

const path = required(1, string);

export const namespaceMethods = {
  getFileInfo: method(PathRequest, StatusResponse),
  getFileLinkInfo: method(PathRequest, StatusResponse),
  getLocatedFileInfo: method(PathRequest, StatusResponse),
  getListing: method(
    message('GetListingRequest', { path, startAfter: required(2, bytes), needLocation: required(3, bool) }),
    message('GetListingResponse', { listing: optional(1, DirectoryListing) }),
  ),
  getBlockLocations: method(
    message('GetBlockLocationsRequest', { path, offset: required(2, int64), length: required(3, int64) }),
    message('GetBlockLocationsResponse', { locations: optional(1, LocatedBlocks) }),
  ),
  getContentSummary: method(
    PathRequest,
    message('GetContentSummaryResponse', { summary: required(1, ContentSummary) }),
  ),
  getQuotaUsage: method(PathRequest, message('GetQuotaUsageResponse', { usage: required(1, QuotaUsage) })),
  getPreferredBlockSize: method(
    PathRequest,
    message('GetPreferredBlockSizeResponse', { blockSize: required(1, int64) }),
  ),
  /** `access` holds the rwx bits, 0 to 7. */
  checkAccess: method(message('CheckAccessRequest', { path, access: required(2, uint32) }), Empty),

  mkdirs: method(
    message('MkdirsRequest', { path, permission: required(2, Permission), createParent: required(3, bool) }),
    BooleanResult,
  ),
  rename: method(message('RenameRequest', { from: path, to: required(2, string) }), BooleanResult),
  rename2: method(
    message('Rename2Request', {
      from: path,
      to: required(2, string),
      overwrite: required(3, bool),
      /** The caller must then also be allowed to delete the whole source. */
      moveToTrash: optional(4, bool, false),
    }),
    Empty,
  ),
  delete: method(message('DeleteRequest', { path, recursive: required(2, bool) }), BooleanResult),
  concat: method(message('ConcatRequest', { target: path, sources: repeated(2, string) }), Empty),

  setReplication: method(
    message('SetReplicationRequest', { path, replication: required(2, uint32) }),
    BooleanResult,
  ),
  setPermission: method(
    message('SetPermissionRequest', { path, permission: required(2, Permission) }),
    Empty,
  ),
  setOwner: method(
    message('SetOwnerRequest', { path, owner: optional(2, string), group: optional(3, string) }),
    Empty,
  ),
  /** -1 keeps a time as it is. */
  setTimes: method(
    message('SetTimesRequest', {
      path,
      modificationTime: required(2, int64),
      accessTime: required(3, int64),
    }),
    Empty,
  ),
  /** `NO_QUOTA` clears a quota and `LONG_MAX` keeps it. */
  setQuota: method(
    message('SetQuotaRequest', {
      path,
      nameQuota: required(2, int64),
      spaceQuota: required(3, int64),
      storageType: optional(4, StorageType),
    }),
    Empty,
  ),

  /** Job submission sets the policy "replication" on its staging directory. */
  setErasureCodingPolicy: method(
    message('SetErasureCodingPolicyRequest', { path, policyName: optional(2, string) }),
    Empty,
  ),
  /** An empty answer means that the path is replicated. */
  getErasureCodingPolicy: method(PathRequest, Empty),
  /** An empty answer means that the path is in no encryption zone. */
  getEZForPath: method(PathRequest, Empty),
};
