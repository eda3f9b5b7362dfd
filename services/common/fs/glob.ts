/** Hadoop's globs: `*`, `?`, `[a-c]`, `[^a]`, `[!a]`, `{a,b/c}` and `\` to escape. A `*` matches a leading dot. */
import { illegalArgument } from '../errors.ts';
import type { FileStatus, FileSystem } from './file-system.ts';
import { absolutePath, baseName, childPath, compareNames } from './path.ts';

const MAX_ALTERNATIVES = 10_000;

/** An escaped character, a whole character class, or any one character. */
const GLOB_TOKEN = /\\.|\[(?:\\.|[^\]\\])+\]|./gsu;

const tokensOf = (pattern: string): string[] => pattern.match(GLOB_TOKEN) ?? [];
const isWildcard = (token: string): boolean => /^[*?[{]/.test(token);
const literalOf = (token: string): string => (token.length > 1 ? token.replace(/^\\/, '') : token);
const illegalPattern = (pattern: string, why: string): Error =>
  illegalArgument(`Illegal file pattern: ${why} in ${pattern}`);

export function isGlob(pattern: string): boolean {
  return tokensOf(pattern).some(isWildcard);
}

/** The existing paths that match, in order. A plain path gives itself, or nothing. */
export async function glob(fs: FileSystem, pattern: string): Promise<FileStatus[]> {
  const byPath = new Map<string, FileStatus>();
  for (const alternative of expandBraces(absolutePath(fs.workingDirectory, pattern))) {
    for (const status of await matchSegments(fs, alternative)) byPath.set(status.path, status);
  }
  return [...byPath.values()].sort((a, b) => compareNames(a.path, b.path));
}

/** Tests one name, as `find -name` does. */
export function nameMatcher(pattern: string): (name: string) => boolean {
  const alternatives = expandBraces(pattern).map(segmentMatcher);
  return (name) => alternatives.some((alternative) => alternative.test(name));
}

async function matchSegments(fs: FileSystem, pattern: string): Promise<FileStatus[]> {
  let candidates: (FileStatus | string)[] = ['/'];
  for (const segment of pattern.split('/').filter((each) => each !== '')) {
    const parents = candidates.flatMap((each) =>
      typeof each === 'string' ? each : each.isDirectory ? each.path : [],
    );
    if (!isGlob(segment)) {
      candidates = parents.map((parent) => childPath(parent, tokensOf(segment).map(literalOf).join('')));
      continue;
    }
    const names = segmentMatcher(segment);
    const listings = [];
    for (const parent of parents) {
      if ((await fs.status(parent))?.isDirectory) listings.push(await fs.list(parent));
    }
    candidates = listings.flat().filter((child) => names.test(baseName(child.path)));
  }
  const matches: FileStatus[] = [];
  for (const each of candidates) {
    const status = typeof each === 'string' ? await fs.status(each) : each;
    if (status) matches.push(status);
  }
  return matches;
}

function segmentMatcher(segment: string): RegExp {
  const exactly = (token: string): string => `\\u{${literalOf(token).codePointAt(0)?.toString(16)}}`;
  const parts = tokensOf(segment).map((token) => {
    if (token === '*') return '.*';
    if (token === '?') return '.';
    if (token === '[') throw illegalPattern(segment, 'unclosed character class');
    if (!token.startsWith('[')) return exactly(token);
    const negated = /^\[[!^]/.test(token);
    const members = token.slice(negated ? 2 : 1, -1).match(/\\.|./gsu) ?? [];
    return `[${negated ? '^' : ''}${members.map((each) => (each === '-' ? each : exactly(each))).join('')}]`;
  });
  try {
    return new RegExp(`^${parts.join('')}$`, 'su');
  } catch {
    throw illegalPattern(segment, 'illegal character range');
  }
}

function expandBraces(pattern: string): string[] {
  const tokens = tokensOf(pattern);
  let next = 0;
  const sequence = (insideBraces: boolean): string[] => {
    let texts = [''];
    while (next < tokens.length && !(insideBraces && [',', '}'].includes(tokens[next]))) {
      const token = tokens[next++];
      const endings = token === '{' ? choices() : [token];
      if (texts.length * endings.length > MAX_ALTERNATIVES) {
        throw illegalPattern(pattern, `more than ${MAX_ALTERNATIVES} alternatives`);
      }
      texts = texts.flatMap((text) => endings.map((ending) => text + ending));
    }
    return texts;
  };
  const choices = (): string[] => {
    const texts = sequence(true);
    for (let delimiter = tokens[next++]; delimiter !== '}'; delimiter = tokens[next++]) {
      if (delimiter === undefined) throw illegalPattern(pattern, 'unclosed group');
      texts.push(...sequence(true));
    }
    return texts;
  };
  return sequence(false);
}
