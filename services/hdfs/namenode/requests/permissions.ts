/** The POSIX-like permission model. The first line of each denial is Hadoop's; the second says what to do. */
import { accessDenied } from '../../../common/errors.ts';
import { symbolicMode } from '../../../common/stock-format.ts';
import type { Basis } from '../basis.ts';
import type { Inode } from '../namespace/inode-table.ts';
import { NONE } from '../namespace/slots.ts';
import type { Resolved } from '../namespace/tree.ts';
import type { Caller } from './caller.ts';

export const Access = { execute: 1, write: 2, read: 4, list: 5, all: 7 } as const;

const ACCESS_NAMES = [
  'NONE',
  'EXECUTE',
  'WRITE',
  'WRITE_EXECUTE',
  'READ',
  'READ_EXECUTE',
  'READ_WRITE',
  'ALL',
];
const STICKY_BIT = 0o1000;

/** Such as `drwxr-xr-x`. */
export function modeString({ isDirectory, mode }: { isDirectory: boolean; mode: number }): string {
  return (isDirectory ? 'd' : '-') + symbolicMode(mode);
}

function describe({ tree }: Basis, inode: Inode): string {
  const attributes = tree.inodes.attributes(inode);
  return `"${tree.pathOf(inode)}":${attributes.owner}:${attributes.group}:${modeString(attributes)}`;
}

export function denial({ access }: Basis, { user }: Caller, reason: string): Error {
  return accessDenied(
    `${reason}\nYour own directory is /user/${user}. For anything else, ask its owner to run "hadoop fs -chmod", ` +
      `or act as the superuser by setting HADOOP_USER_NAME=${access.superuser}.`,
  );
}

/** A missing inode passes: that is for the caller to report. */
export function checkAccess(fs: Basis, caller: Caller, inode: Inode, wanted: number): void {
  if (!caller.isChecked || inode === NONE) return;
  const { owner, group, mode } = fs.tree.inodes.attributes(inode);
  const shift = owner === caller.user ? 6 : caller.groups.includes(group) ? 3 : 0;
  if (((mode >> shift) & wanted) === wanted) return;
  const attempt = `user=${caller.user}, access=${ACCESS_NAMES[wanted]}`;
  throw denial(fs, caller, `Permission denied: ${attempt}, inode=${describe(fs, inode)}`);
}

/** Making a path takes write access to the deepest directory above it that exists. */
export function checkCanCreate(fs: Basis, caller: Caller, { names, trail }: Resolved): void {
  checkAccess(fs, caller, trail[Math.min(names.length, trail.length) - 1] ?? NONE, Access.write);
}

export function checkCanUnlink(fs: Basis, caller: Caller, { inode, parent }: Resolved): void {
  if (inode !== NONE && parent !== NONE) checkStickyBit(fs, caller, parent, inode);
  checkAccess(fs, caller, parent, Access.write);
}

/** Checks `top` and every directory under it. A delete may ignore empty ones, but must heed sticky bits. */
export function checkSubtree(fs: Basis, caller: Caller, top: Inode, purpose: 'list' | 'delete'): void {
  const { tree } = fs;
  if (!caller.isChecked || top === NONE || !tree.isDirectory(top)) return;
  const unchecked = [top];
  for (let inode = unchecked.pop(); inode !== undefined; inode = unchecked.pop()) {
    const { children } = tree.directory(inode);
    if (purpose === 'list') checkAccess(fs, caller, inode, Access.list);
    else if (children.length > 0) checkAccess(fs, caller, inode, Access.all);
    for (const child of children) {
      if (purpose === 'delete') checkStickyBit(fs, caller, inode, child);
      if (tree.isDirectory(child)) unchecked.push(child);
    }
  }
}

/** As in Hadoop, this holds even when permissions are switched off. */
export function checkOwner(fs: Basis, caller: Caller, inode: Inode): void {
  if (caller.isSuperuser || fs.tree.inodes.attributes(inode).owner === caller.user) return;
  const path = fs.tree.pathOf(inode);
  throw denial(fs, caller, `Permission denied. user=${caller.user} is not the owner of inode=${path}`);
}

export function checkSuperuser(fs: Basis, caller: Caller, operation: string): void {
  if (!caller.isChecked) return;
  throw accessDenied(
    `Access denied for user ${caller.user}. Superuser privilege is required for operation ${operation}\n` +
      `Act as the superuser by setting HADOOP_USER_NAME=${fs.access.superuser}.`,
  );
}

function checkStickyBit(fs: Basis, caller: Caller, parent: Inode, inode: Inode): void {
  const { inodes } = fs.tree;
  const { mode, owner } = inodes.attributes(parent);
  if (!caller.isChecked || !(mode & STICKY_BIT)) return;
  if (owner === caller.user || inodes.attributes(inode).owner === caller.user) return;
  const parties = `user=${caller.user}, path=${describe(fs, inode)}, parent=${describe(fs, parent)}`;
  throw denial(fs, caller, `Permission denied by sticky bit: ${parties}`);
}
