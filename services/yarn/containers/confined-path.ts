import { join, resolve, sep } from 'node:path';
import { illegalArgument } from '../../common/errors.ts';

/** `name`, which may hold slashes, as a path strictly below `directory`. */
export function pathInside(directory: string, name: string): string {
  const path = resolve(directory, name);
  if (!path.startsWith(resolve(directory) + sep)) {
    throw illegalArgument(`"${name}" would lie outside the container's directory`);
  }
  return path;
}

/** Joins names that came from outside, each of which must be one step down. */
export function joinNames(directory: string, ...names: string[]): string {
  const bad = names.find((name) => /^\.{0,2}$|[/\0]/.test(name));
  if (bad !== undefined) throw illegalArgument(`"${bad}" cannot be the name of a directory`);
  return join(directory, ...names);
}
