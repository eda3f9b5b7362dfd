import { readFileSync } from 'node:fs';

const TICKS_PER_SECOND = 100;

function total(pids: number[], file: string, read: (text: string) => number): number {
  return pids.reduce((sum, pid) => sum + read(readFileSync(`/proc/${pid}/${file}`, 'utf8')), 0);
}

/** Proportional set size: a page that several processes share is counted once. */
export function pssMebibytes(pids: number[]): number {
  return total(pids, 'smaps_rollup', (text) => Number(/^Pss:\s+(\d+)/m.exec(text)[1]) / 1024);
}

/** User and system time so far. */
export function cpuSeconds(pids: number[]): number {
  return total(pids, 'stat', (text) => {
    const [user, system] = text.split(') ').at(-1).split(' ').slice(11);
    return (Number(user) + Number(system)) / TICKS_PER_SECOND;
  });
}
