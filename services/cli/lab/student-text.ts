/** Reads what students type and what their jobs write. */
import type { Words } from './lab.ts';

const SHOWN_LENGTH = 100;

/** Windows editors and PowerShell's `>` save UTF-16. */
export function decodeText(bytes: Uint8Array): string {
  const mark = (bytes[0] << 8) | bytes[1];
  const encoding = mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

/** `key = value` lines, with `#` comments. A Chinese keyboard's full-width signs and digits count as plain ones. */
export function parseAnswers(text: string): Map<string, string> {
  const lines = text.normalize('NFKC').split(/\r\n?|\n/);
  const matches = lines.map((line) => /^\s*([\w-]+)\s*[=:]([^#]*)/.exec(line) ?? []);
  return new Map(matches.filter(([, key]) => key).map(([, key, value]) => [key, value.trim()]));
}

/** Compares in any order. A line that is there twice must be expected twice. */
export function firstDifference(actual: readonly string[], expected: readonly string[]): Words | undefined {
  const shown = (line: string): string => JSON.stringify(line.slice(0, SHOWN_LENGTH));
  const wanted = new Map<string, number>();
  for (const line of expected) wanted.set(line, (wanted.get(line) ?? 0) + 1);
  for (const line of actual) {
    const left = wanted.get(line) ?? 0;
    if (left === 0)
      return { en: `has a wrong or extra line: ${shown(line)}`, zh: `有错误或多余的一行：${shown(line)}` };
    wanted.set(line, left - 1);
  }
  const missing = expected.find((line) => wanted.get(line) !== 0);
  return missing === undefined
    ? undefined
    : { en: `lacks the line ${shown(missing)}`, zh: `缺少一行：${shown(missing)}` };
}
