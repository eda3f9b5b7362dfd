import { illegalArgument } from '../../common/errors.ts';
import type { Emitter } from './context.ts';

/** Space, tab, LF, form feed and CR. Unlike `\s`, it has no vertical tab and nothing beyond ASCII. */
function isBlank(unit: number): boolean {
  return unit <= 32 && (unit === 32 || unit === 9 || unit === 10 || unit === 12 || unit === 13);
}

/** The words of a line, as Java's `StringTokenizer` finds them. */
export function tokenize(line: string): string[] {
  const words: string[] = [];
  let start = 0;
  for (let at = 0; at < line.length; at++) {
    if (!isBlank(line.charCodeAt(at))) continue;
    if (at > start) words.push(line.slice(start, at));
    start = at + 1;
  }
  if (start < line.length) words.push(line.slice(start));
  return words;
}

/** A reducer, or a combiner, that adds up each key's values. */
export function sum<K>(key: K, values: Iterable<number>, context: Emitter<K, number>): void {
  let total = 0;
  for (const value of values) total += value;
  // JavaScript would join strings, and Text would take the result.
  if (typeof total !== 'number') throw illegalArgument('sum adds numbers: use Int, Long or Double values');
  context.write(key, total);
}
