import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { isRole, type Role } from '../roles.ts';

/** A running daemon. Reading these from the system leaves no pid file to go stale. */
export interface DaemonProcess {
  readonly pid: number;
  readonly role: Role;
  /** Its options, each followed by a space. */
  readonly options: string;
}

interface SystemProcess {
  readonly pid: number;
  readonly parent: () => number;
  readonly command: string;
}

const DAEMON_COMMAND = /^\S*node\S* (?:.*?\/)?tusker(?:\.js)? (?:hadoop|hdfs|mapred|yarn) (\w+) (.*)$/s;

export function listDaemonProcesses(): DaemonProcess[] {
  const all = listProcesses();
  return all.flatMap(({ pid, parent, command }) => {
    const [, role = '', options] = DAEMON_COMMAND.exec(command) ?? [];
    if (!isRole(role)) return [];
    // Between fork and exec, a daemon's child looks just like it.
    const parentPid = parent();
    return all.some((other) => other.pid === parentPid && other.command === command)
      ? []
      : [{ pid, role, options }];
  });
}

export function hasSetting({ options }: DaemonProcess, key: string, value: string): boolean {
  return `${options}-D `.includes(`-D ${key}=${value} -D `);
}

/** Empty for a process that has just ended. */
function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** A zombie whose other threads are gone too holds no port or lock any more. */
export function hasEnded(pid: number): boolean {
  if (process.platform !== 'linux') return !fromPs().some((each) => each.pid === pid);
  const status = procFile(pid, 'status');
  return status === '' || /^State:\s+[ZX][^]*^Threads:\s+1$/m.test(status);
}

/** By SIGSTOP. */
export function isStopped(pid: number): boolean {
  if (process.platform === 'linux') return /^State:\s+T/m.test(procFile(pid, 'status'));
  return spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.includes('T');
}

export function childrenOf(pid: number): number[] {
  return listProcesses().flatMap((each) => (each.parent() === pid ? [each.pid] : []));
}

function listProcesses(): SystemProcess[] {
  return process.platform === 'linux' ? fromProcFiles() : fromPs();
}

function fromProcFiles(): SystemProcess[] {
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  return pids.map((pid) => ({
    pid,
    parent: () => Number(/^PPid:\s+(\d+)/m.exec(procFile(pid, 'status'))?.[1]),
    command: procFile(pid, 'cmdline').replaceAll('\0', ' '),
  }));
}

function fromPs(): SystemProcess[] {
  const listing = execFileSync('ps', ['-axww', '-o', 'pid=,ppid=,command='], {
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  return [...listing.matchAll(/^ *(\d+) +(\d+) (.*)$/gm)].map(([, pid, parent, command]) => ({
    pid: Number(pid),
    parent: () => Number(parent),
    command: `${command} `,
  }));
}
