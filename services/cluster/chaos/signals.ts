/** Signals for a daemon together with its tasks. */
import { signalGroup } from '../../yarn/containers/process-group.ts';
import { childrenOf, isStopped, listDaemonProcesses } from '../processes/process-table.ts';
import type { DaemonState } from './keeper-protocol.ts';

export function stateOf(pid: number | undefined): DaemonState {
  if (pid === undefined) return 'down';
  return isStopped(pid) ? 'paused' : 'running';
}

/** Each task leads a process group. A daemon that another's console has restarted is a child too, but no task. */
function tasksOf(pid: number): number[] {
  const daemons = listDaemonProcesses().map((each) => each.pid);
  return childrenOf(pid).filter((child) => !daemons.includes(child));
}

export function pauseProcess(pid: number): void {
  // Stopped first, a daemon starts no more tasks. One that pauses itself would never reach them.
  const isOwn = pid === process.pid;
  if (!isOwn) process.kill(pid, 'SIGSTOP');
  for (const task of tasksOf(pid)) signalGroup(task, 'SIGSTOP');
  if (isOwn) process.kill(pid, 'SIGSTOP');
}

export function resumeProcess(pid: number): void {
  for (const task of tasksOf(pid)) signalGroup(task, 'SIGCONT');
  process.kill(pid, 'SIGCONT');
}

/** The group's watchdog was paused with it, so the tasks of a paused daemon would outlive it. */
export function killProcess(pid: number): void {
  const tasks = tasksOf(pid);
  process.kill(pid, 'SIGKILL');
  for (const task of tasks) signalGroup(task, 'SIGKILL');
}
