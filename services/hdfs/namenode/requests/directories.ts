/** Making and deleting names. Each request is checked in full before its first edit. */
import { directoryNotEmpty, fileAlreadyExists, fileNotFound } from '../../../common/errors.ts';
import { parentPath } from '../../../common/fs/path.ts';
import { NONE } from '../namespace/slots.ts';
import { ROOT, type Resolved } from '../namespace/tree.ts';
import type { Namesystem } from '../namesystem.ts';
import { isRetry, type Caller } from './caller.ts';
import { checkLabels, checkNameLengths, checkObjectCount, checkQuotas, checkRoomIn } from './limits.ts';
import { followFileId, resolve, resolveNew } from './paths.ts';
import { checkCanCreate, checkCanUnlink, checkSubtree } from './permissions.ts';

export const MODE_BITS = 0o1777;
const OWNER_WRITE_AND_EXECUTE = 0o300;

export interface NewName {
  readonly path: string;
  readonly timestamp: number;
  readonly inodeId: number;
  readonly owner: string;
  readonly group: string;
  readonly mode: number;
}

/** A new inode belongs to its maker, and to the group of the directory that it is made in. */
export function newName(
  fs: Namesystem,
  caller: Caller,
  { path, names, trail }: Resolved,
  mode: number,
): NewName {
  const { group } = fs.tree.inodes.attributes(trail[Math.min(names.length, trail.length) - 1]);
  const inodeId = fs.namespace.last.inodeId + 1;
  return { path, timestamp: fs.clock.wallTime(), inodeId, owner: caller.user, group, mode: mode & MODE_BITS };
}

/** Checks that a missing path may be made, and makes the directories above it. */
export function makeWayFor(
  fs: Namesystem,
  caller: Caller,
  target: Resolved,
  { createParent, parentMode }: { createParent: boolean; parentMode: number },
): void {
  const { names, trail } = target;
  if (!createParent && target.parent === NONE) {
    throw fileNotFound(`Parent directory doesn't exist: ${parentPath(target.path)}`);
  }
  const deepest = trail[trail.length - 1];
  checkLabels(caller.user);
  checkObjectCount(fs);
  checkNameLengths(fs, names, trail.length - 1);
  checkRoomIn(fs, deepest);
  for (let count = 1; count <= names.length - trail.length + 1; count++)
    checkQuotas(fs, deepest, { names: count });
  for (let depth = trail.length; depth < names.length; depth++) {
    const path = `/${names.slice(0, depth).join('/')}`;
    fs.commit({ op: 'OP_MKDIR', ...newName(fs, caller, target, parentMode | OWNER_WRITE_AND_EXECUTE), path });
  }
}

export function mkdirs(
  fs: Namesystem,
  caller: Caller,
  { path, permission, createParent }: { path: string; permission: { mode: number }; createParent: boolean },
): void {
  fs.safeMode.check('Cannot create directory ', path);
  if (isRetry(fs, caller)) return;
  const target = resolveNew(fs, caller, path, 'mkdirs');
  if (target.inode !== NONE) {
    if (fs.tree.isDirectory(target.inode)) return;
    throw fileAlreadyExists(`Path is not a directory: ${path}`);
  }
  checkCanCreate(fs, caller, target);
  makeWayFor(fs, caller, target, { createParent, parentMode: permission.mode });
  fs.commit({ op: 'OP_MKDIR', ...newName(fs, caller, target, permission.mode), ...caller.call });
}

/** False if there is nothing to delete, and for the root. */
export function remove(
  fs: Namesystem,
  caller: Caller,
  request: { path: string; recursive: boolean },
): boolean {
  const { tree } = fs;
  fs.safeMode.check('Cannot delete ', request.path);
  if (isRetry(fs, caller)) return true;
  const target = resolve(fs, caller, followFileId(fs, request.path));
  const { path, inode } = target;
  checkCanUnlink(fs, caller, target);
  if (inode === NONE) return false;
  checkSubtree(fs, caller, inode, 'delete');
  if (!request.recursive && tree.isDirectory(inode) && tree.directory(inode).children.length > 0) {
    throw directoryNotEmpty(`\`${path} is non empty': Directory is not empty`);
  }
  if (inode === ROOT) return false;
  const { files, length } = tree.usageOf(inode);
  if (length > 0) fs.log.info(`${caller.user} deletes ${path}: ${files} file(s), ${length} bytes`);
  fs.commit({ op: 'OP_DELETE', path, timestamp: fs.clock.wallTime(), ...caller.call });
  return true;
}
