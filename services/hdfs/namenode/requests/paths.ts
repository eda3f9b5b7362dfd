/** Turns the path in a request into inodes, on the caller's authority. */
import {
  accessDenied,
  fileNotFound,
  invalidPath,
  ioError,
  parentNotDirectory,
} from '../../../common/errors.ts';
import { BY_FILE_ID } from '../../../common/fs/path.ts';
import type { Inode } from '../namespace/inode-table.ts';
import { NONE } from '../namespace/slots.ts';
import type { Resolved } from '../namespace/tree.ts';
import type { Namesystem } from '../namesystem.ts';
import type { Caller } from './caller.ts';
import { Access, checkAccess } from './permissions.ts';

const MAX_PATH_LENGTH = 8000;
const MAX_PATH_DEPTH = 1000;
/** Renaming a directory can push the paths under it past the limit for new ones, and they must stay reachable. */
const MAX_EXISTING_PATH_LENGTH = 2 ** 18;

/** A colon, an empty name, `.` or `..`. */
const ILLEGAL_NAME = /:|\/\/|\/\.\.?(\/|$)/;

/** The present path of the open file that `path` names by id. Any other path is left as it is. */
export function followFileId({ tree }: Namesystem, path: string): string {
  const file = path.startsWith(BY_FILE_ID) && tree.openFiles.withId(Number(path.slice(BY_FILE_ID.length)));
  return file ? tree.pathOf(file.inode) : path;
}

/** For a path that should exist. As in Hadoop, a file in place of a directory counts as a denial. */
export function resolve(fs: Namesystem, caller: Caller, path: string, throughFile = accessDenied): Resolved {
  const resolved = walk(fs, caller, path);
  const { names, trail } = resolved;
  for (let depth = 0; depth < names.length && depth < trail.length; depth++) {
    if (!fs.tree.isDirectory(trail[depth]))
      throw throughFile(`${fs.tree.pathOf(trail[depth])} (is not a directory)`);
    checkAccess(fs, caller, trail[depth], Access.execute);
  }
  return resolved;
}

/** For a path that is about to be made. */
export function resolveNew(fs: Namesystem, caller: Caller, path: string, operation: string): Resolved {
  if (path.length > MAX_PATH_LENGTH || (path.length > MAX_PATH_DEPTH && depthOf(path) > MAX_PATH_DEPTH)) {
    throw ioError(
      `${operation}: Pathname too long.  Limit ${MAX_PATH_LENGTH} characters, ${MAX_PATH_DEPTH} levels.`,
    );
  }
  if (ILLEGAL_NAME.test(path)) throw invalidPath(`Invalid path name Invalid file name: ${path}`);
  if (path === `/user/${caller.user}` && caller.isChecked) provideHome(fs, caller);
  if (path.startsWith('/tmp/') && caller.isChecked) provide(fs, '/tmp', fs.access.superuser, 0o1777);
  return resolve(fs, caller, path, parentNotDirectory);
}

export function existing({ path, inode }: Resolved): Inode {
  if (inode === NONE) throw fileNotFound(`File does not exist: ${path}`);
  return inode;
}

export function existingFile(fs: Namesystem, resolved: Resolved): Inode {
  if (fs.tree.isDirectory(existing(resolved))) throw fileNotFound(`Path is not a file: ${resolved.path}`);
  return resolved.inode;
}

const depthOf = (path: string): number => path.replace(/\/$/, '').split('/').length - 1;

/**
 * A home directory appears when its user first names a path inside it. Asking about the directory itself does not
 * count, or a handout's `-mkdir /user/NAME` would find that it exists.
 */
function walk(fs: Namesystem, caller: Caller, path: string): Resolved {
  if (!path.startsWith('/'))
    throw invalidPath(`Invalid path name ${path.slice(0, 200)}: it must start with /`);
  if (path.length > MAX_EXISTING_PATH_LENGTH)
    throw invalidPath(`A path of ${path.length} characters is too long`);
  const resolved = fs.tree.resolve(path);
  const { names, trail } = resolved;
  if (trail.length > 2 || names.length < 3 || names[0] !== 'user' || names[1] !== caller.user)
    return resolved;
  provideHome(fs, caller);
  return fs.tree.resolve(path);
}

function provideHome(fs: Namesystem, { user }: Caller): void {
  const home = `/user/${user}`;
  if (ILLEGAL_NAME.test(home) || user.includes('/') || Buffer.byteLength(user) > fs.limits.nameBytes) return;
  provide(fs, '/user', fs.access.superuser, 0o755);
  provide(fs, home, user, 0o755);
}

function provide(fs: Namesystem, path: string, owner: string, mode: number): void {
  const { tree, clock, namespace } = fs;
  const { inode, parent } = tree.resolve(path);
  if (inode !== NONE || parent === NONE || !tree.isDirectory(parent) || fs.safeMode.isOn) return;
  const { group } = tree.inodes.attributes(parent);
  const inodeId = namespace.last.inodeId + 1;
  fs.commit({ op: 'OP_MKDIR', path, timestamp: clock.wallTime(), inodeId, owner, group, mode });
  fs.log.info(`Made ${path} for ${owner}, on first use`);
}
