import { posix } from 'node:path';

/** HDFS's name for a file by its id. Tusker takes it only to delete a file that is open. */
export const BY_FILE_ID = '/.reserved/.inodes/';

export interface ParsedPath {
  readonly scheme?: string;
  readonly authority?: string;
  readonly path: string;
}

/** Hadoop paths only look like URLs: nothing in them is percent-encoded, and `?` and `#` are plain. */
export function parsePath(location: string): ParsedPath {
  const match = /^([a-z][a-z0-9+.-]*):(?=\/)(?:\/\/([^/]*))?(.*)$/is.exec(location);
  if (!match) return { path: location };
  const [, scheme, authority, path] = match;
  return { scheme: scheme.toLowerCase(), authority: authority || undefined, path: path || '/' };
}

/** Normalised: no `.`, `..`, doubled or trailing slash. */
export function absolutePath(workingDirectory: string, path: string): string {
  return posix.resolve(workingDirectory, path);
}

/** Works on a full URI as well as on a bare path. */
export function childPath(parent: string, name: string): string {
  return parent.endsWith('/') ? parent + name : `${parent}/${name}`;
}

export function parentPath(path: string): string {
  return posix.dirname(path);
}

/** Whether `path` is `ancestor` or lies under it. */
export function isWithin(path: string, ancestor: string): boolean {
  return path === ancestor || path.startsWith(childPath(ancestor, ''));
}

export function baseName(path: string): string {
  return posix.basename(path);
}

/** Surrogates stand for the highest code points, but lie below U+E000 as UTF-16 units. */
const codePointRank = (unit: number): number => (unit >= 0xd800 && unit < 0xe000 ? unit + 0x10000 : unit);

/** Orders names as their UTF-8 bytes would, which JavaScript's `<` does not. */
export function compareNames(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    const left = a.charCodeAt(i);
    const right = b.charCodeAt(i);
    if (left !== right) return codePointRank(left) - codePointRank(right);
  }
  return a.length - b.length;
}
