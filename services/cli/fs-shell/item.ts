import { posix } from 'node:path';
import { ioError, type HadoopError } from '../../common/errors.ts';
import type { FileStatus } from '../../common/fs/file-system.ts';
import type { FileSystems, ResolvedPath } from '../../common/fs/file-systems.ts';
import { glob, isGlob } from '../../common/fs/glob.ts';
import { baseName, childPath, parentPath, parsePath } from '../../common/fs/path.ts';
import { UsageError } from './arguments.ts';

/** A path that a command works on, which may not exist. */
export interface Item extends ResolvedPath {
  /** In the form that the user typed: relative, absolute or a URI. */
  readonly shown: string;
  readonly status?: FileStatus;
}

export interface Existing extends Item {
  readonly status: FileStatus;
}

export function pathError(shown: string, problem: string): HadoopError {
  return ioError(`\`${shown}': ${problem}`);
}

export const notFound = (shown: string): HadoopError => pathError(shown, 'No such file or directory');
export const alreadyExists = (item: Item): HadoopError => pathError(item.shown, 'File exists');

export function existing(item: Item): Existing {
  if (!item.status) throw notFound(item.shown);
  return item as Existing;
}

export function requireFile(item: Item): Existing {
  if (existing(item).status.isDirectory) throw pathError(item.shown, 'Is a directory');
  return existing(item);
}

export function requireDirectory(item: Item): Existing {
  if (!existing(item).status.isDirectory) throw pathError(item.shown, 'Is not a directory');
  return existing(item);
}

/** A name that ends in a slash or a dot stands for a directory, which must then exist itself. */
export async function requireParent(item: Item): Promise<void> {
  const namesDirectory = /(^|\/)\.{0,2}$/.test(item.shown);
  if (!namesDirectory && (await item.fs.status(parentPath(item.path)))) return;
  const uri = item.fs.uri + percentEncoded(item.path);
  throw pathError(item.shown, `No such file or directory${uri === item.shown ? '' : `: \`${uri}'`}`);
}

/** Hadoop's messages write a URI that has no authority with one slash. */
export function uriOf({ fs, path }: ResolvedPath): string {
  return fs.uri.replace(/\/\/$/, '') + path;
}

export async function refreshed(item: Item): Promise<Item> {
  return { ...item, status: await item.fs.status(item.path) };
}

/** The child's status is not looked up. */
export function childOf(parent: Item, name: string): Item {
  const shown = parent.shown === '.' ? name : childPath(parent.shown, name);
  return { fs: parent.fs, path: childPath(parent.path, name), shown };
}

export async function childrenOf(parent: Existing): Promise<Existing[]> {
  const statuses = await parent.fs.list(parent.path);
  return statuses.map((status) => ({ ...childOf(parent, baseName(status.path)), status }));
}

/** As in a Java URI, which leaves other scripts as they are. */
function percentEncoded(path: string): string {
  return path.replace(/[\0- "#%<>?[-^`{-}]/g, encodeURIComponent);
}

/** Hadoop sorts paths as URIs. */
export function sortedByName<T extends Item>(items: readonly T[]): T[] {
  return items
    .map((item) => ({ item, key: percentEncoded(item.path) }))
    .sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)))
    .map(({ item }) => item);
}

function resolve(fileSystems: FileSystems, location: string): Promise<ResolvedPath> {
  if (location === '') throw new UsageError('Can not create a Path from an empty string');
  return fileSystems.resolve(location);
}

/** Takes the location literally. */
export async function locate(fileSystems: FileSystems, location: string): Promise<Item> {
  return refreshed({ ...(await resolve(fileSystems, location)), shown: location });
}

/** As `locate`, but a location with no scheme is on this machine. */
export async function locateLocal(fileSystems: FileSystems, location: string): Promise<Item> {
  const { scheme = 'file', path } = parsePath(location);
  if (scheme !== 'file' || location === '') return locate(fileSystems, location);
  return { ...(await locate(fileSystems, `file://${posix.resolve(path)}`)), shown: path };
}

/** A home directory appears on first use. Where it may not be made, it is simply reported as missing. */
async function newHome(home: Item): Promise<Item> {
  await home.fs.mkdirs(home.path).catch(() => undefined);
  return refreshed(home);
}

/** Every match of a glob, which may be none. A plain path gives one item, whether or not it exists. */
export async function expand(fileSystems: FileSystems, pattern: string): Promise<Item[]> {
  const { fs, path } = await resolve(fileSystems, pattern);
  const matches = await glob(fs, path);
  if (matches.length === 0 && pattern === '.') return [await newHome({ fs, path, shown: pattern })];
  if (matches.length === 0 && !isGlob(path)) {
    const unescaped = (text: string): string => text.replace(/\\(.)/g, '$1');
    return [{ fs, path: unescaped(path), shown: unescaped(pattern) }];
  }
  const typed = parsePath(pattern);
  const show = (found: string): string => {
    if (typed.scheme) return `${typed.scheme}://${typed.authority ?? ''}${found}`;
    return typed.path.startsWith('/') ? found : posix.relative(fs.workingDirectory, found) || '.';
  };
  return sortedByName(matches.map((status) => ({ fs, path: status.path, shown: show(status.path), status })));
}
