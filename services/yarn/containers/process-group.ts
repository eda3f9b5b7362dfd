import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { promisify } from 'node:util';
import { systemCodeOf } from '../../common/errors.ts';
import type { ContainerSpec } from './container-spec.ts';

/**
 * Leaves a watchdog in the group, then becomes the command. Only the daemon holds the other end of descriptor
 * 3, so however the daemon dies, the read ends and the watchdog kills the group.
 */
const WITH_WATCHDOG = `( (trap '' TERM INT HUP; read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-`;

/** Tells a task where to find the faults that `tusker chaos` has put on its node. */
export const FAULTS_VARIABLE = 'TUSKER_FAULTS';

/** Starts the command as the leader of a new process group, which cannot outlive this process. */
export function spawnGroup({ command, environment }: ContainerSpec, directory: string): ChildProcess {
  return spawn('/bin/sh', ['-c', WITH_WATCHDOG, 'container', ...command], {
    cwd: directory,
    env: { ...environment, [FAULTS_VARIABLE]: process.env[FAULTS_VARIABLE] },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
}

export function signalGroup(groupId: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-groupId, signal);
  } catch (error) {
    // The group is gone. macOS says EPERM while only its zombies remain.
    if (systemCodeOf(error) !== 'ESRCH' && systemCodeOf(error) !== 'EPERM') throw error;
  }
}

/** The resident megabytes of every process group on this machine. */
export async function memoryByGroup(): Promise<Map<number, number>> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pgid=', '-o', 'rss=']);
  const totals = new Map<number, number>();
  for (const [, group, kilobytes] of stdout.matchAll(/(\d+) +(\d+)/g)) {
    totals.set(Number(group), (totals.get(Number(group)) ?? 0) + Number(kilobytes) / 1024);
  }
  return totals;
}
