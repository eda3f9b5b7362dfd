/** The part of ClientProtocol that deals with files and directories. */
import { unsupported } from '../../../common/errors.ts';
import type { Protocol } from '../../../common/rpc/protocol.ts';
import type { ExtendedBlock } from '../../protocol/blocks.ts';
import { notReplicatedYet } from '../../protocol/errors.ts';
import type { namespaceMethods } from '../../protocol/namespace-methods.ts';
import type { writeMethods } from '../../protocol/write-methods.ts';
import type { Block } from '../namespace/block-table.ts';
import { NONE } from '../namespace/slots.ts';
import type { Namesystem } from '../namesystem.ts';
import { setOwner, setPermission, setQuota, setReplication, setTimes } from '../requests/attributes.ts';
import type { Caller } from '../requests/caller.ts';
import { mkdirs, remove } from '../requests/directories.ts';
import { append, concat, create, recoverLease, truncate } from '../requests/opening.ts';
import { existing, existingFile, resolve } from '../requests/paths.ts';
import * as reads from '../requests/reads.ts';
import { rename, rename2 } from '../requests/renames.ts';
import * as writing from '../requests/writing.ts';
import type { Runtime, Service } from './runtime.ts';

/** DataNodes report a block just after they acknowledge it, and not every client tries twice. */
const REPORT_WAIT_MS = 5000;
const SECOND_REPLICA_WAIT_MS = 3000;

/** For a request whose answer is empty. */
function silent<Request>(
  fs: Namesystem,
  act: (fs: Namesystem, caller: Caller, request: Request) => void,
): (request: Request, caller: Caller) => object {
  return (request, caller) => {
    act(fs, caller, request);
    return {};
  };
}

export function namespaceService({ fs }: Runtime): Service<Protocol<typeof namespaceMethods>> {
  const checkExists = (_: Namesystem, caller: Caller, { path }: { path: string }): void =>
    void existing(resolve(fs, caller, path));
  return {
    getFileInfo: ({ path }, caller) => ({ status: reads.getFileInfo(fs, caller, path) }),
    getFileLinkInfo: ({ path }, caller) => ({ status: reads.getFileInfo(fs, caller, path) }),
    getLocatedFileInfo: ({ path }, caller) => ({ status: reads.getFileInfo(fs, caller, path, true) }),
    getListing: (request, caller) => ({ listing: reads.getListing(fs, caller, request) }),
    getBlockLocations: (request, caller) => ({ locations: reads.getBlockLocations(fs, caller, request) }),
    getContentSummary: ({ path }, caller) => ({ summary: reads.getContentSummary(fs, caller, path) }),
    getQuotaUsage({ path }, caller) {
      const summary = reads.getContentSummary(fs, caller, path);
      return { usage: { ...summary, fileAndDirectoryCount: summary.fileCount + summary.directoryCount } };
    },
    getPreferredBlockSize: ({ path }, caller) =>
      fs.tree.inodes.attributes(existingFile(fs, resolve(fs, caller, path))),
    checkAccess: silent(fs, reads.checkPathAccess),

    mkdirs(request, caller) {
      mkdirs(fs, caller, request);
      return { result: true };
    },
    rename: (request, caller) => ({ result: rename(fs, caller, request) }),
    rename2: silent(fs, rename2),
    delete: (request, caller) => ({ result: remove(fs, caller, request) }),
    concat: silent(fs, concat),
    setReplication: (request, caller) => ({ result: setReplication(fs, caller, request) }),
    setPermission: silent(fs, setPermission),
    setOwner: silent(fs, setOwner),
    setTimes: silent(fs, setTimes),
    setQuota: silent(fs, setQuota),

    setErasureCodingPolicy({ policyName }) {
      if (policyName === 'replication') return {};
      throw unsupported('Tusker replicates every file: it has no erasure coding');
    },
    getErasureCodingPolicy: silent(fs, checkExists),
    getEZForPath: () => ({}),
  };
}

export function writeService(runtime: Runtime): Service<Protocol<typeof writeMethods>> {
  const { fs } = runtime;
  return {
    create: (request, caller) => ({ status: reads.statusOf(fs, create(fs, caller, request).inode) }),
    append(request, caller) {
      const file = append(fs, caller, request);
      const block = file.lastBlock === 'writing' ? writing.locatePipeline(fs, caller, file) : undefined;
      return { block, status: reads.statusOf(fs, file.inode) };
    },
    truncate: (request, caller) => ({ result: truncate(fs, caller, request) }),
    async addBlock(request, caller, call) {
      const block = await runtime.persist(
        request.previous,
        () => writing.addBlock(fs, caller, request),
        REPORT_WAIT_MS,
        call,
      );
      if (!block) throw notReplicatedYet(`Not replicated yet: ${request.path}`);
      return { block };
    },
    async complete(request, caller, call) {
      const result = await runtime.persist(
        request.last,
        () => writing.complete(fs, caller, request),
        REPORT_WAIT_MS,
        call,
      );
      const settling = (result ? unsettledBlocks(fs, request.last) : []).map((blockId) =>
        runtime.persist(
          { blockId },
          () => isSettled(fs, fs.tree.blocks.find(blockId)),
          SECOND_REPLICA_WAIT_MS,
          call,
        ),
      );
      await Promise.all(settling);
      return { result };
    },
    abandonBlock: silent(fs, writing.abandonBlock),
    getAdditionalDatanode: (request, caller) => ({
      block: writing.getAdditionalDatanode(fs, caller, request),
    }),
    updateBlockForPipeline: (request) => ({ block: writing.updateBlockForPipeline(fs, request) }),
    updatePipeline: silent(fs, writing.updatePipeline),
    fsync: silent(fs, writing.fsync),
    renewLease({ clientName }) {
      fs.leases.renew(clientName);
      return {};
    },
    recoverLease: ({ path }, caller) => ({ result: recoverLease(fs, caller, path) }),
    isFileClosed: ({ path }, caller) => ({
      result: !fs.tree.openFiles.at(existingFile(fs, resolve(fs, caller, path))),
    }),
  };
}

/** Closing a file waits a little for a second replica of each block, where one is on its way. */
function isSettled({ replicas, redundancy }: Namesystem, block: Block): boolean {
  return !redundancy.isImproving(block) || replicas.holders(block).length >= 2;
}

/** Their ids, from the file's last block back. */
function unsettledBlocks(fs: Namesystem, last: ExtendedBlock | undefined): number[] {
  const { blocks } = fs.tree;
  const ids: number[] = [];
  for (let block = last ? blocks.find(last.blockId) : NONE; block !== NONE; block = blocks.previous[block]) {
    if (!isSettled(fs, block)) ids.push(blocks.id[block]);
  }
  return ids;
}
