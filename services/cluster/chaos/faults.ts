/** The faults of networks and disks that are in force: one file, which every daemon and task of a cluster watches. */
import { readFileSync, watch, watchFile } from 'node:fs';
import { join } from 'node:path';
import { systemCodeOf } from '../../common/errors.ts';
import { describeDaemon } from '../roles.ts';
import { isSameDaemon, type Placement } from '../topology.ts';

export const FAULTS_FILE = 'faults.json';
const POLL_MS = 100;

export interface Faults {
  /** What `from` sends to `to` is held back. */
  readonly cuts: readonly { readonly from: string; readonly to: string }[];
  /** The node behind each IP address, or behind each `address:port` where nodes share a machine. */
  readonly nodeAt: Readonly<Record<string, string>>;
  readonly delays: readonly { readonly host: string; readonly delayMs: number }[];
  readonly fullDisks: readonly Placement[];
  /** The DataNode of `host` breaks one connection for each of these. */
  readonly breaks: readonly { readonly id: string; readonly host: string; readonly afterBytes: number }[];
}

export const NO_FAULTS: Faults = { cuts: [], nodeAt: {}, delays: [], fullDisks: [], breaks: [] };

export function readFaults(directory: string): Faults {
  try {
    return JSON.parse(readFileSync(join(directory, FAULTS_FILE), 'utf8')) as Faults;
  } catch (error) {
    if (systemCodeOf(error) === 'ENOENT') return NO_FAULTS;
    throw error;
  }
}

export function watchFaults(directory: string, apply: (faults: Faults) => void): void {
  const reread = (): void => apply(readFaults(directory));
  try {
    watch(directory, { persistent: false }, reread);
  } catch {
    // The system allows each user only so many watchers.
    watchFile(join(directory, FAULTS_FILE), { persistent: false, interval: POLL_MS }, reread);
  }
  reread();
}

export function isCut({ cuts }: Faults, from: string | undefined, to: string | undefined): boolean {
  return cuts.some((cut) => cut.from === from && cut.to === to);
}

export function hasFullDisk({ fullDisks }: Faults, daemon: Placement): boolean {
  return fullDisks.some((each) => isSameDaemon(each, daemon));
}

export function describeFaults({ cuts, delays, fullDisks, breaks }: Faults): string[] {
  return [
    ...cuts.map(({ from, to }) => `${from} cannot send to ${to}`),
    ...delays.map(({ host, delayMs }) => `${host} sends everything ${delayMs} ms late`),
    ...fullDisks.map((daemon) => `${describeDaemon(daemon)} has a full disk`),
    ...breaks.map(({ host, afterBytes }) => `${host} breaks one pipeline after ${afterBytes} bytes`),
  ];
}
