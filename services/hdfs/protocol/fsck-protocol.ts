/** Tusker's own protocol, by which the NameNode gives `hdfs fsck` its facts. The command does the judging. */
import {
  bool,
  enumeration,
  int64,
  message,
  optional,
  repeated,
  required,
  string,
  uint32,
  type ValueOf,
} from '../../common/protobuf/index.ts';
import { defineProtocol, method, type Proxy } from '../../common/rpc/protocol.ts';
import { DatanodeId, ExtendedBlock } from './blocks.ts';

const FsckReplica = message('FsckReplica', {
  node: required(1, DatanodeId),
  storageId: required(2, string),
  rack: optional(3, string, '/default-rack'),
  state: required(4, enumeration({ LIVE: 1, CORRUPT: 2, DECOMMISSIONING: 3, DECOMMISSIONED: 4 })),
});
export type FsckReplica = ValueOf<typeof FsckReplica>;

const FsckBlock = message('FsckBlock', {
  block: required(1, ExtendedBlock),
  /** Those on dead nodes are left out. For a block that is being written, the pipeline. */
  replicas: repeated(2, FsckReplica),
  underConstruction: optional(3, bool, false),
});
export type FsckBlock = ValueOf<typeof FsckBlock>;

const FsckEntry = message('FsckEntry', {
  path: required(1, string),
  isDirectory: required(2, bool),
  replication: optional(3, uint32, 0),
  openForWrite: optional(4, bool, false),
  blocks: repeated(5, FsckBlock),
});
export type FsckEntry = ValueOf<typeof FsckEntry>;

export const FsckProtocol = defineProtocol('tusker.hdfs.FsckProtocol', 1, {
  /**
   * One page of a depth-first walk from `path` itself, parents before children, and children in the order of
   * their names. It resumes behind the path `startAfter`, whether or not that still exists.
   */
  walk: method(
    message('FsckWalkRequest', { path: required(1, string), startAfter: optional(2, string) }),
    message('FsckWalkResponse', {
      entries: repeated(1, FsckEntry),
      hasMore: required(2, bool),
      liveNodeCount: required(3, uint32),
      rackCount: required(4, uint32),
      defaultReplication: required(5, uint32),
      minReplication: required(6, uint32),
    }),
  ),
  /** The file that a block belongs to, with that block alone; absent when there is none. */
  findBlock: method(
    message('FsckFindBlockRequest', { blockId: required(1, int64) }),
    message('FsckFindBlockResponse', { file: optional(1, FsckEntry) }),
  ),
});
export type FsckProtocol = typeof FsckProtocol;

export type FsckPage = Awaited<ReturnType<Proxy<FsckProtocol>['walk']>>;

export async function* fsckPages(facts: Proxy<FsckProtocol>, path: string): AsyncIterable<FsckPage> {
  for (let startAfter: string | undefined; ;) {
    const page = await facts.walk({ path, startAfter });
    yield page;
    if (!page.hasMore) return;
    startAfter = page.entries.at(-1)?.path;
  }
}
