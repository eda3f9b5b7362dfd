/** Requests that only look. */
import { accessDenied, fileNotFound, illegalArgument } from '../../../common/errors.ts';
import { LONG_MAX, type InputOf } from '../../../common/protobuf/index.ts';
import type { LocatedBlocks } from '../../protocol/blocks.ts';
import {
  NO_QUOTA,
  type ContentSummary,
  type DirectoryListing,
  type HdfsFileStatus,
} from '../../protocol/file-messages.ts';
import { locateFile } from '../blocks/located-blocks.ts';
import type { Inode } from '../namespace/inode-table.ts';
import { NONE } from '../namespace/slots.ts';
import { ROOT } from '../namespace/tree.ts';
import type { Namesystem } from '../namesystem.ts';
import type { Caller } from './caller.ts';
import { existing, existingFile, resolve } from './paths.ts';
import { Access, checkAccess, checkSubtree } from './permissions.ts';

export type Status = InputOf<typeof HdfsFileStatus>;

const NO_NAME = new Uint8Array();

/** With `locateFor`, a file's status carries its block locations. */
export function statusOf(
  fs: Namesystem,
  inode: Inode,
  name: Uint8Array = NO_NAME,
  locateFor?: Caller,
): Status {
  const { tree } = fs;
  const { isDirectory, owner, group, mode, replication, blockSize } = tree.inodes.attributes(inode);
  return {
    type: isDirectory ? 'DIRECTORY' : 'FILE',
    name,
    length: tree.lengthOf(inode),
    permission: { mode },
    owner,
    group,
    modificationTime: tree.inodes.modifiedAt[inode],
    accessTime: tree.inodes.accessedAt[inode],
    replication,
    blockSize,
    locations: locateFor && !isDirectory ? locateFile(fs, inode, locateFor) : undefined,
    fileId: tree.inodes.id[inode],
    childCount: isDirectory ? tree.directory(inode).children.length : 0,
  };
}

export function getFileInfo(
  fs: Namesystem,
  caller: Caller,
  path: string,
  withLocations = false,
): Status | undefined {
  let inode: Inode;
  try {
    inode = resolve(fs, caller, path).inode;
  } catch (error) {
    // Hadoop tells a superuser that a path through a file does not exist.
    if (accessDenied.is(error) && !caller.isChecked) return undefined;
    throw error;
  }
  if (withLocations) checkAccess(fs, caller, inode, Access.read);
  return inode === NONE ? undefined : statusOf(fs, inode, NO_NAME, withLocations ? caller : undefined);
}

export function getListing(
  fs: Namesystem,
  caller: Caller,
  { path, startAfter, needLocation }: { path: string; startAfter: Buffer; needLocation: boolean },
): InputOf<typeof DirectoryListing> | undefined {
  const { tree } = fs;
  const { inode } = resolve(fs, caller, path);
  const locateFor = needLocation ? caller : undefined;
  if (inode === NONE) return undefined;
  if (!tree.isDirectory(inode)) return { entries: [statusOf(fs, inode, NO_NAME, locateFor)], remaining: 0 };
  checkAccess(fs, caller, inode, Access.list);

  const directory = tree.directory(inode);
  const entries: Status[] = [];
  let next = tree.indexAfter(directory, startAfter.toString());
  for (let budget = fs.limits.listingPage; budget > 0 && next < directory.children.length; next++) {
    const child = directory.children[next];
    const status = statusOf(fs, child, tree.inodes.names.encoded(child), locateFor);
    entries.push(status);
    budget -= status.locations?.blocks?.length || 1;
  }
  return { entries, remaining: directory.children.length - next };
}

export function getBlockLocations(
  fs: Namesystem,
  caller: Caller,
  request: { path: string; offset: number; length: number },
): InputOf<typeof LocatedBlocks> {
  const { inodes } = fs.tree;
  if (request.offset < 0 || request.length < 0) {
    throw illegalArgument(`Negative offset or length is not supported. File: ${request.path}`);
  }
  const target = resolve(fs, caller, request.path);
  const file = existingFile(fs, target);
  checkAccess(fs, caller, file, Access.read);
  const located = locateFile(fs, file, caller, request);
  if (fs.safeMode.isOn) {
    if (located.blocks?.some((block) => !block.locations?.length)) {
      fs.safeMode.check('Zero blocklocations for ', target.path);
    }
    return located;
  }
  const precision = fs.timings.accessTimePrecision;
  const atime = fs.clock.wallTime();
  if (precision > 0 && atime > inodes.accessedAt[file] + precision) {
    fs.commit({ op: 'OP_TIMES', path: target.path, mtime: inodes.modifiedAt[file], atime });
  }
  return located;
}

export function getContentSummary(
  fs: Namesystem,
  caller: Caller,
  path: string,
): InputOf<typeof ContentSummary> {
  const { tree } = fs;
  const inode = existing(resolve(fs, caller, path));
  checkSubtree(fs, caller, inode, 'list');
  const { files, directories, length, space } = tree.usageOf(inode);
  const { nameQuota = NO_QUOTA, spaceQuota = NO_QUOTA } = tree.isDirectory(inode)
    ? tree.directory(inode)
    : {};
  return {
    length,
    fileCount: files,
    directoryCount: directories,
    nameQuota: inode === ROOT && nameQuota === NO_QUOTA ? LONG_MAX : nameQuota,
    spaceConsumed: space,
    spaceQuota,
  };
}

export function checkPathAccess(
  fs: Namesystem,
  caller: Caller,
  request: { path: string; access: number },
): void {
  const { inode } = resolve(fs, caller, request.path);
  if (inode === NONE) throw fileNotFound(`Path not found: ${request.path}`);
  checkAccess(fs, caller, inode, request.access & Access.all);
}
