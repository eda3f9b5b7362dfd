import { fileAlreadyExists, fileNotFound, ioError } from '../../../common/errors.ts';
import { childPath } from '../../../common/fs/path.ts';
import { NONE } from '../namespace/slots.ts';
import { ROOT, type Resolved } from '../namespace/tree.ts';
import type { Namesystem } from '../namesystem.ts';
import { isRetry, type Caller } from './caller.ts';
import { checkNameLengths, checkQuotas, checkRoomIn } from './limits.ts';
import { resolve, resolveNew } from './paths.ts';
import { checkCanCreate, checkCanUnlink, checkSubtree } from './permissions.ts';

interface RenameRequest {
  readonly from: string;
  readonly to: string;
}

const isUnder = (target: Resolved, source: Resolved): boolean => target.path.startsWith(`${source.path}/`);

/** The older call: it moves the source into a destination that is a directory, and answers most faults with false. */
export function rename(fs: Namesystem, caller: Caller, { from, to }: RenameRequest): boolean {
  fs.safeMode.check('Cannot rename ', from);
  if (isRetry(fs, caller)) return true;
  const source = resolve(fs, caller, from);
  let target = resolveNew(fs, caller, to, 'rename');
  if (target.inode !== NONE && fs.tree.isDirectory(target.inode)) {
    target = fs.tree.resolve(childPath(target.path, source.names.at(-1) ?? ''));
  }
  checkCanUnlink(fs, caller, source);
  checkCanCreate(fs, caller, target);
  if (source.inode === NONE || source.inode === ROOT) return false;
  if (target.path === source.path) return true;
  if (isUnder(target, source) || target.inode !== NONE || target.parent === NONE) return false;
  move(fs, caller, source, target);
  return true;
}

export function rename2(
  fs: Namesystem,
  caller: Caller,
  { from, to, overwrite, moveToTrash }: RenameRequest & { overwrite: boolean; moveToTrash: boolean },
): void {
  fs.safeMode.check('Cannot rename ', from);
  if (isRetry(fs, caller)) return;
  const source = resolve(fs, caller, from);
  const target = resolveNew(fs, caller, to, 'rename');
  checkCanUnlink(fs, caller, source);
  if (moveToTrash) checkSubtree(fs, caller, source.inode, 'delete');
  checkCanCreate(fs, caller, target);

  if (source.inode === NONE) throw fileNotFound(`rename source ${source.path} is not found.`);
  if (source.inode === ROOT) throw ioError('rename source cannot be the root');
  if (target.path === source.path) {
    throw fileAlreadyExists(`The source ${source.path} and destination ${target.path} are the same`);
  }
  if (isUnder(target, source)) {
    throw ioError(`Rename destination ${target.path} is a directory or file under source ${source.path}`);
  }
  if (target.inode === ROOT) throw ioError('rename destination cannot be the root');
  if (target.inode !== NONE) checkReplaceable(fs, caller, source, target, overwrite);
  if (target.parent === NONE) throw fileNotFound(`rename destination parent ${target.path} not found.`);
  move(fs, caller, source, target);
}

function checkReplaceable(
  fs: Namesystem,
  caller: Caller,
  source: Resolved,
  target: Resolved,
  overwrite: boolean,
): void {
  const isDirectory = fs.tree.isDirectory(target.inode);
  if (isDirectory !== fs.tree.isDirectory(source.inode)) {
    throw ioError(`Source ${source.path} and destination ${target.path} must both be directories`);
  }
  if (!overwrite) throw fileAlreadyExists(`rename destination ${target.path} already exists`);
  if (isDirectory && fs.tree.directory(target.inode).children.length > 0) {
    throw ioError(`rename destination directory is not empty: ${target.path}`);
  }
  checkCanUnlink(fs, caller, target);
}

function move(fs: Namesystem, caller: Caller, source: Resolved, target: Resolved): void {
  const { tree } = fs;
  checkNameLengths(fs, target.names, target.names.length - 1);
  if (source.parent !== target.parent) {
    const { files, directories, space } = tree.usageOf(source.inode);
    const growth = { names: files + directories, space };
    if (target.inode === NONE) {
      checkRoomIn(fs, target.parent);
    } else {
      growth.names--;
      growth.space -= tree.usageOf(target.inode).space;
    }
    const commonAncestor = target.trail.findLast((inode, depth) => source.trail[depth] === inode);
    checkQuotas(fs, target.parent, growth, commonAncestor);
  }
  const timestamp = fs.clock.wallTime();
  fs.commit({ op: 'OP_RENAME', path: source.path, destination: target.path, timestamp, ...caller.call });
}
