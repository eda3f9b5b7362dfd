/** Requests that change what an existing file or directory is like. */
import { fileNotFound, illegalArgument, unsupported } from '../../../common/errors.ts';
import { LONG_MAX } from '../../../common/protobuf/index.ts';
import { pathIsNotDirectory } from '../../protocol/errors.ts';
import { KEEP_TIME, NO_QUOTA } from '../../protocol/file-messages.ts';
import { NONE } from '../namespace/slots.ts';
import type { Namesystem } from '../namesystem.ts';
import { isRetry, type Caller } from './caller.ts';
import { MODE_BITS } from './directories.ts';
import { checkLabels, checkQuotas, checkReplication } from './limits.ts';
import { existing, resolve } from './paths.ts';
import { Access, checkAccess, checkOwner, checkSuperuser, denial } from './permissions.ts';

export function setPermission(
  fs: Namesystem,
  caller: Caller,
  request: { path: string; permission: { mode: number } },
): void {
  fs.safeMode.check('Cannot set permission for ', request.path);
  if (isRetry(fs, caller)) return;
  const target = resolve(fs, caller, request.path);
  checkOwner(fs, caller, existing(target));
  fs.commit({
    op: 'OP_SET_PERMISSIONS',
    path: target.path,
    mode: request.permission.mode & MODE_BITS,
    ...caller.call,
  });
}

export function setOwner(
  fs: Namesystem,
  caller: Caller,
  request: { path: string; owner?: string; group?: string },
): void {
  fs.safeMode.check('Cannot set owner for ', request.path);
  if (isRetry(fs, caller)) return;
  const target = resolve(fs, caller, request.path);
  checkOwner(fs, caller, existing(target));
  const { user, groups, isSuperuser } = caller;
  if (!isSuperuser && request.owner && request.owner !== user) {
    throw denial(fs, caller, `User ${user} is not a super user (non-super user cannot change owner).`);
  }
  if (!isSuperuser && request.group && !groups.includes(request.group)) {
    throw denial(fs, caller, `User ${user} does not belong to ${request.group}`);
  }
  const before = fs.tree.inodes.attributes(target.inode);
  const owner = request.owner || before.owner;
  const group = request.group || before.group;
  checkLabels(owner, group);
  fs.commit({ op: 'OP_SET_OWNER', path: target.path, owner, group, ...caller.call });
}

export function setTimes(
  fs: Namesystem,
  caller: Caller,
  { path, modificationTime, accessTime }: { path: string; modificationTime: number; accessTime: number },
): void {
  const { modifiedAt, accessedAt } = fs.tree.inodes;
  fs.safeMode.check('Cannot set times ', path);
  if (isRetry(fs, caller)) return;
  const target = resolve(fs, caller, path);
  if (target.inode === NONE) throw fileNotFound(`File/Directory ${path} does not exist.`);
  checkAccess(fs, caller, target.inode, Access.write);
  const mtime = modificationTime === KEEP_TIME ? modifiedAt[target.inode] : modificationTime;
  const atime = accessTime === KEEP_TIME ? accessedAt[target.inode] : accessTime;
  fs.commit({ op: 'OP_TIMES', path: target.path, mtime, atime, ...caller.call });
}

/** False unless the path is a file. */
export function setReplication(
  fs: Namesystem,
  caller: Caller,
  request: { path: string; replication: number },
): boolean {
  const { tree } = fs;
  const { replication } = request;
  fs.safeMode.check('Cannot set replication for ', request.path);
  if (isRetry(fs, caller)) return true;
  checkReplication(fs, request.path, replication);
  const { path, inode, parent } = resolve(fs, caller, request.path);
  checkAccess(fs, caller, inode, Access.write);
  if (inode === NONE || tree.isDirectory(inode)) return false;
  const before = tree.inodes.attributes(inode).replication;
  checkQuotas(fs, parent, { space: (tree.usageOf(inode).space / before) * (replication - before) });
  fs.commit({ op: 'OP_SET_REPLICATION', path, replication, ...caller.call });
  for (const block of tree.blocksOf(inode)) fs.redundancy.review(block);
  return true;
}

export function setQuota(
  fs: Namesystem,
  caller: Caller,
  request: { path: string; nameQuota: number; spaceQuota: number; storageType?: string },
): void {
  const isClearing = request.nameQuota === NO_QUOTA || request.spaceQuota === NO_QUOTA;
  checkSuperuser(
    fs,
    caller,
    `${isClearing ? 'clear' : 'set'}${request.nameQuota >= LONG_MAX ? 'Space' : ''}Quota`,
  );
  fs.safeMode.check('Cannot set quota on ', request.path);
  if (isRetry(fs, caller)) return;
  if (request.storageType) throw unsupported('Tusker has no quotas by storage type');
  if (request.nameQuota < NO_QUOTA || request.spaceQuota < NO_QUOTA) {
    throw illegalArgument(
      `Illegal value for nsQuota or ssQuota : ${request.nameQuota} and ${request.spaceQuota}`,
    );
  }
  const { path, inode } = resolve(fs, caller, request.path);
  if (inode === NONE) throw fileNotFound(`Directory does not exist: ${path}`);
  if (!fs.tree.isDirectory(inode)) throw pathIsNotDirectory(`\`${path}': Is not a directory`);
  const before = fs.tree.directory(inode);
  const nameQuota = request.nameQuota >= LONG_MAX ? before.nameQuota : request.nameQuota;
  const spaceQuota = request.spaceQuota >= LONG_MAX ? before.spaceQuota : request.spaceQuota;
  fs.commit({ op: 'OP_SET_QUOTA', path, nameQuota, spaceQuota, ...caller.call });
}
