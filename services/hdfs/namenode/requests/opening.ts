/** Requests that take a file's lease, or need the file to be closed. */
import { fileAlreadyExists, fileNotFound, illegalArgument, ioError } from '../../../common/errors.ts';
import { alreadyBeingCreated, leaseExpired, recoveryInProgress } from '../../protocol/errors.ts';
import { CreateFlag } from '../../protocol/file-messages.ts';
import type { Block } from '../namespace/block-table.ts';
import type { Inode } from '../namespace/inode-table.ts';
import { RECOVERY_HOLDER, type OpenFile } from '../namespace/open-files.ts';
import { NONE } from '../namespace/slots.ts';
import type { Resolved } from '../namespace/tree.ts';
import type { Namesystem } from '../namesystem.ts';
import { earlierResult, isRetry, type Caller } from './caller.ts';
import { makeWayFor, newName } from './directories.ts';
import { checkLabels, checkQuotas, checkReplication } from './limits.ts';
import { existingFile, resolve, resolveNew } from './paths.ts';
import { Access, checkAccess, checkCanCreate, checkCanUnlink } from './permissions.ts';

interface LeaseRequest {
  readonly path: string;
  readonly clientName: string;
}

interface CreateRequest extends LeaseRequest {
  readonly permission: { readonly mode: number };
  readonly flags: number;
  readonly createParent: boolean;
  readonly replication: number;
  readonly blockSize: number;
}

export function create(fs: Namesystem, caller: Caller, request: CreateRequest): OpenFile {
  const { path, clientName, flags, replication, blockSize, createParent } = request;
  const { tree, limits } = fs;
  fs.safeMode.check('Cannot create file', path);
  if (isRetry(fs, caller)) return openedBy(fs, earlierResult(fs, caller), request);
  if (blockSize < Math.max(1, limits.minBlockSize)) {
    throw ioError(
      `Specified block size ${blockSize} is less than configured minimum value ` +
        `dfs.namenode.fs-limits.min-block-size=${limits.minBlockSize}`,
    );
  }
  checkReplication(fs, path, replication);
  checkLabels(clientName);
  const target = resolveNew(fs, caller, path, 'create');
  checkCanCreate(fs, caller, target);

  if (target.inode === NONE) {
    if (!(flags & CreateFlag.create)) throw fileNotFound(`Can't overwrite non-existent ${path}`);
    const parentMode = tree.inodes.attributes(target.trail[target.trail.length - 1]).mode;
    makeWayFor(fs, caller, target, { createParent, parentMode });
  } else if (tree.isDirectory(target.inode)) {
    throw fileAlreadyExists(`${target.path} already exists as a directory`);
  } else if (flags & CreateFlag.overwrite) {
    checkAccess(fs, caller, target.inode, Access.write);
    fs.commit({ op: 'OP_DELETE', path: target.path, timestamp: fs.clock.wallTime() });
  } else {
    ensureClosed(fs, caller, target, clientName, 'CREATE_FILE');
    throw fileAlreadyExists(`${target.path} for client ${caller.machine} already exists`);
  }
  const name = newName(fs, caller, target, request.permission.mode);
  const clientMachine = caller.machine;
  fs.commit({ op: 'OP_ADD', ...name, replication, blockSize, clientName, clientMachine, ...caller.call });
  return openedBy(fs, name.inodeId, request);
}

export function append(fs: Namesystem, caller: Caller, request: LeaseRequest & { flags: number }): OpenFile {
  const { tree } = fs;
  const { clientName } = request;
  fs.safeMode.check('Cannot append to file', request.path);
  if (isRetry(fs, caller)) return openedBy(fs, earlierResult(fs, caller), request);
  checkLabels(clientName);
  const target = resolve(fs, caller, request.path);
  const { path, inode, parent } = target;
  if (inode === NONE)
    throw fileNotFound(`Failed to append to non-existent file ${path} for client ${caller.machine}`);
  if (tree.isDirectory(inode)) {
    throw fileAlreadyExists(`Cannot append to directory ${path}; already exists as a directory.`);
  }
  checkAccess(fs, caller, inode, Access.write);
  ensureClosed(fs, caller, target, clientName, 'APPEND_FILE');

  const { blockSize, replication } = tree.inodes.attributes(inode);
  const block = tree.inodes.lastBlock[inode];
  const room =
    block === NONE || request.flags & CreateFlag.newBlock ? 0 : blockSize - tree.blocks.length[block];
  const pipeline = room > 0 ? pipelineToReopen(fs, block, `append to ${path}`) : [];
  checkQuotas(fs, parent, { space: room * replication });
  fs.commit({ op: 'OP_APPEND', path, pipeline, clientName, clientMachine: caller.machine, ...caller.call });
  if (room > 0) fs.openBlocks.reopened(block, tree.blocks.length[block]);
  return openedBy(fs, tree.inodes.id[inode], request);
}

/** True if the file is closed at its new length; false while its DataNodes are cutting a block. */
export function truncate(
  fs: Namesystem,
  caller: Caller,
  request: LeaseRequest & { length: number },
): boolean {
  const { tree } = fs;
  const newLength = request.length;
  if (newLength < 0) throw illegalArgument(`Cannot truncate to a negative file size: ${newLength}.`);
  fs.safeMode.check('Cannot truncate for ', request.path);
  if (isRetry(fs, caller)) return earlierResult(fs, caller) === 1;
  const target = resolve(fs, caller, request.path);
  const inode = existingFile(fs, target);
  checkAccess(fs, caller, inode, Access.write);
  if (tree.openFiles.at(inode)?.lastBlock === 'truncating' && tree.lengthOf(inode) === newLength)
    return false;
  ensureClosed(fs, caller, target, request.clientName, 'TRUNCATE_FILE');
  const length = tree.lengthOf(inode);
  if (newLength === length) return true;
  if (newLength > length) {
    throw illegalArgument(
      `Cannot truncate to a larger file size. Current size: ${length}, truncate size: ${newLength}.`,
    );
  }

  const { path } = target;
  const cut = blockCutAt(fs, inode, newLength);
  const uncutLength = tree.blocks.length[cut];
  const pipeline = cut === NONE ? [] : pipelineToReopen(fs, cut, `truncate ${path}`);
  fs.commit({ op: 'OP_TRUNCATE', path, newLength, pipeline, timestamp: fs.clock.wallTime(), ...caller.call });
  const file = tree.openFiles.at(inode);
  if (!file) return true;
  fs.openBlocks.reopened(cut, uncutLength);
  return fs.leases.recover(file);
}

export function concat(fs: Namesystem, caller: Caller, request: { target: string; sources: string[] }): void {
  const { tree } = fs;
  fs.safeMode.check('Cannot concat ', request.target);
  if (isRetry(fs, caller)) return;
  if (request.sources.length === 0) throw illegalArgument('No sources given');
  const target = resolve(fs, caller, request.target);
  checkAccess(fs, caller, existingFile(fs, target), Access.write);
  if (tree.openFiles.at(target.inode))
    throw illegalArgument(`concat: target file ${target.path} is under construction`);
  const sources = request.sources.map((path) => concatSource(fs, caller, path, target));
  if (new Set(sources.map(({ inode }) => inode)).size < sources.length) {
    throw illegalArgument('concat: at least two of the source files are the same');
  }
  const moving = sources.flatMap(({ inode }) => tree.blocksOf(inode));
  const { replication } = tree.inodes.attributes(target.inode);
  const growthOf = (block: Block): number =>
    tree.blocks.length[block] * (replication - fs.redundancy.replicationOf(block));
  checkQuotas(fs, target.parent, { space: moving.reduce((sum, block) => sum + growthOf(block), 0) });

  const paths = { path: target.path, sources: sources.map(({ path }) => path) };
  fs.commit({ op: 'OP_CONCAT_DELETE', ...paths, timestamp: fs.clock.wallTime(), ...caller.call });
  for (const block of moving) fs.redundancy.review(block);
}

/** True once the file is closed. */
export function recoverLease(fs: Namesystem, caller: Caller, path: string): boolean {
  fs.safeMode.check('Cannot recover the lease of ', path);
  const inode = existingFile(fs, resolve(fs, caller, path));
  const file = fs.tree.openFiles.at(inode);
  if (!file) return true;
  checkAccess(fs, caller, inode, Access.write);
  return fs.leases.recover(file);
}

function concatSource(fs: Namesystem, caller: Caller, path: string, target: Resolved): Resolved {
  const { tree } = fs;
  const source = resolve(fs, caller, path);
  checkAccess(fs, caller, source.inode, Access.read);
  checkCanUnlink(fs, caller, source);
  const inode = existingFile(fs, source);
  if (source.parent !== target.parent) {
    throw illegalArgument(`Source file ${path} is not in the same directory with the target ${target.path}`);
  }
  if (inode === target.inode) {
    throw illegalArgument(`concat: the src file ${path} is the same with the target file ${target.path}`);
  }
  if (tree.openFiles.at(inode) || tree.inodes.lastBlock[inode] === NONE) {
    throw illegalArgument(`concat: source file ${path} is invalid or empty or underConstruction`);
  }
  const [size, limit] = [inode, target.inode].map((file) => tree.inodes.attributes(file).blockSize);
  if (size > limit) {
    throw illegalArgument(
      `concat: source file ${path} has preferred block size ${size} which is greater than the target file's ` +
        `preferred block size ${limit}`,
    );
  }
  return source;
}

/** The block that `length` falls strictly inside, if any. */
function blockCutAt({ tree }: Namesystem, file: Inode, length: number): Block {
  let start = 0;
  for (const block of tree.blocksOf(file)) {
    const end = start + tree.blocks.length[block];
    if (start < length && length < end) return block;
    start = end;
  }
  return NONE;
}

function pipelineToReopen({ nodes, replicas, tree }: Namesystem, block: Block, action: string): string[] {
  const holders = replicas.holders(block);
  if (holders.length === 0)
    throw ioError(`Cannot ${action}: no live DataNode has ${tree.blocks.name(block)}`);
  const fresh = holders.filter((node) => nodes.isFresh(node));
  return (fresh.length > 0 ? fresh : holders).map((node) => node.uuid);
}

function openedBy(fs: Namesystem, fileId: number | undefined, { path, clientName }: LeaseRequest): OpenFile {
  const file = fs.tree.openFiles.withId(fileId ?? 0);
  if (file?.holder !== clientName)
    throw leaseExpired(`${path} was opened, but has since been deleted or recovered`);
  fs.leases.renew(clientName);
  return file;
}

/** Closes a file whose writer's lease has lapsed, and otherwise refuses an open one. */
function ensureClosed(
  fs: Namesystem,
  caller: Caller,
  { path, inode }: Resolved,
  client: string,
  action: string,
): void {
  const file = fs.tree.openFiles.at(inode);
  if (!file) return;
  const { holder, machine } = file;
  const failure = `Failed to ${action} ${path} for ${client} on ${caller.machine} because`;
  if (holder === client)
    throw alreadyBeingCreated(`${failure} ${client} is already the current lease holder.`);
  if (holder !== RECOVERY_HOLDER && !fs.leases.isLapsed(holder)) {
    throw alreadyBeingCreated(`${failure} this file lease is currently owned by ${holder} on ${machine}`);
  }
  if (!fs.leases.recover(file))
    throw recoveryInProgress(`${failure} lease recovery is in progress. Try again later.`);
}
