import { existsSync, renameSync } from 'node:fs';
import { loginName } from '../common/user.ts';
import type { Role } from './roles.ts';

const OUT_FILES_KEPT = 5;

export function shortName(host: string): string {
  return /^[\d.]+$/.test(host) ? host : host.split('.')[0];
}

/** Hadoop's name for a daemon's logs, without `.log` or `.out`. */
export function logName(role: Role, host: string): string {
  return `hadoop-${loginName()}-${role}-${shortName(host)}`;
}

/** Makes room for a new `.out` file: the last becomes `.out.1`, and so on. */
export function rotateOutFile(path: string): void {
  const numbered = (age: number): string => (age === 0 ? path : `${path}.${age}`);
  for (let age = OUT_FILES_KEPT - 1; age >= 0; age--) {
    if (existsSync(numbered(age))) renameSync(numbered(age), numbered(age + 1));
  }
}

export function lastLine(output: string): string {
  const text = output.trimEnd();
  return text.slice(text.lastIndexOf('\n') + 1);
}
