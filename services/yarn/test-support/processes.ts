import { spawnSync } from 'node:child_process';

/** A zombie has ended, whether or not anybody has collected it yet. */
export function isAlive(pid) {
  const state = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim();
  return state !== '' && !state.startsWith('Z');
}

export const PATIENTLY = { timeout: 60_000, interval: 20 };
