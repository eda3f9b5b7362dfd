/** How `-chmod` changes permission bits. */
import { UsageError } from './arguments.ts';

const STICKY = 0o1000;
const EXECUTE = 0o111;
const CLASSES: Record<string, number> = { u: 0o700, g: 0o070, o: STICKY | 0o007, a: STICKY | 0o777 };
const RIGHTS: Record<string, number> = { r: 0o444, w: 0o222, x: EXECUTE, X: EXECUTE, t: STICKY };

export type ModeChange = (mode: number, isDirectory: boolean) => number;

/** Takes `755`, `1777`, or clauses such as `u+x,go-w`, which apply in turn. */
export function parseModeChange(text: string): ModeChange {
  if (/^\+?[01]?[0-7]{3}$/.test(text.trim())) return () => parseInt(text, 8);
  const changes = text.split(',').map((clause): ModeChange => {
    const [, who, operator, rights] = /^([ugoa]*)([-+=])([rwxXt]+)$/.exec(clause.trim()) ?? [];
    if (!operator) throw new UsageError(`chmod : mode '${text}' does not match the expected pattern.`);
    const scope = union(who || 'a', CLASSES);
    return (mode, isDirectory) => {
      const granted = isDirectory || mode & EXECUTE ? rights : rights.replaceAll('X', '');
      const bits = union(granted, RIGHTS) & scope;
      if (operator === '-') return mode & ~bits;
      return (operator === '=' ? mode & ~scope : mode) | bits;
    };
  });
  return (mode, isDirectory) => changes.reduce((changed, change) => change(changed, isDirectory), mode);
}

function union(letters: string, bitsOf: Record<string, number>): number {
  return [...letters].reduce((bits, letter) => bits | bitsOf[letter], 0);
}
