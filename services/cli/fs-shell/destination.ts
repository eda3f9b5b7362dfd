/** Where `-cp`, `-mv`, `-put` and `-get` put each source. */
import { ioError } from '../../common/errors.ts';
import { baseName, isWithin } from '../../common/fs/path.ts';
import {
  alreadyExists,
  childOf,
  expand,
  notFound,
  pathError,
  refreshed,
  requireDirectory,
  requireParent,
  uriOf,
  type Existing,
  type Item,
} from './item.ts';
import type { Shell } from './shell.ts';

/** With a single operand, that is the source, and the destination is the working directory. */
export function splitOperands(operands: readonly string[]): { sources: string[]; destination: string } {
  if (operands.length === 1) return { sources: [...operands], destination: '.' };
  return { sources: operands.slice(0, -1), destination: operands[operands.length - 1] };
}

export async function soleMatch(shell: Shell, pattern: string): Promise<Item> {
  const matches = await expand(shell.fileSystems, pattern);
  if (matches.length === 0) throw notFound(pattern);
  if (matches.length > 1) throw pathError(pattern, 'Too many matches');
  return matches[0];
}

export async function checkDestination(
  destination: Item,
  sourceCount: number,
  overwrite: boolean,
): Promise<void> {
  if (sourceCount > 1) requireDirectory(destination);
  else if (!destination.status) await requireParent(destination);
  else if (!destination.status.isDirectory && !overwrite) throw alreadyExists(destination);
}

/** The name that `source` will have: inside the destination if that is a directory. */
export async function targetOf(source: Existing, destination: Item): Promise<Item> {
  const target = destination.status?.isDirectory
    ? await refreshed(childOf(destination, baseName(source.path)))
    : destination;
  if (source.status.isDirectory && source.fs.uri === target.fs.uri && isWithin(target.path, source.path)) {
    refuseIdentical(source, target);
    throw ioError(`\`${source.shown}' to \`${target.shown}': is a subdirectory of itself`);
  }
  return target;
}

export function refuseIdentical(source: Item, target: Item): void {
  if (uriOf(source) === uriOf(target))
    throw ioError(`\`${source.shown}' to \`${uriOf(target)}': are identical`);
}
