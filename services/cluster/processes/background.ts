import { spawn } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { ioError, systemCodeOf } from '../../common/errors.ts';
import { packageFile } from '../../common/package-files.ts';
import { asDefinitions, STOP_GRACE_SECONDS, type StopSignal } from '../driver.ts';
import { lastLine, logName, rotateOutFile } from '../log-files.ts';
import type { Settings } from '../master-settings.ts';
import { describeDaemon, ROLES, type StartReport } from '../roles.ts';
import type { Placement } from '../topology.ts';
import { hasEnded, hasSetting, listDaemonProcesses, type DaemonProcess } from './process-table.ts';

/** As in images/home/launcher.sh, which says why. */
const FIRST_HEAP = '--initial-old-space-size=64';

const EXIT_POLL_MS = 10;

/** On a daemon's command line, it tells which HADOOP_HOME the process belongs to. */
export const HOME_KEY = 'tusker.home';

export function processesOf(home: string): DaemonProcess[] {
  return listDaemonProcesses().filter((each) => hasSetting(each, HOME_KEY, home));
}

export function outFileOf({ role, host }: Placement, env: NodeJS.ProcessEnv): string {
  return join(env.HADOOP_LOG_DIR ?? 'logs', `${logName(role, host)}.out`);
}

export function lastWordsIn(outFile: string): string {
  const words = existsSync(outFile) ? lastLine(readFileSync(outFile, 'utf8')) : '';
  return words || `see ${outFile.replace(/out$/, 'log')}`;
}

/** Starts a daemon that outlives this process. Resolves once it has bound its ports. */
export function launchDaemon(daemon: Placement, settings: Settings, env: NodeJS.ProcessEnv): Promise<void> {
  const outFile = outFileOf(daemon, env);
  mkdirSync(dirname(outFile), { recursive: true });
  rotateOutFile(outFile);
  const out = openSync(outFile, 'a');
  const command = [FIRST_HEAP, packageFile('dist/tusker.js'), ROLES[daemon.role].program, daemon.role];
  const child = spawn(process.execPath, [...command, ...asDefinitions(settings)], {
    argv0: 'node',
    cwd: env.HADOOP_HOME,
    env,
    detached: true,
    stdio: ['ignore', out, out, 'ipc'],
  });
  closeSync(out);
  return new Promise<void>((resolve, reject) => {
    const fail = (reason: string): void =>
      reject(ioError(`${describeDaemon(daemon)} cannot start: ${reason}`));
    child.once('message', (report: StartReport) => (report.started ? resolve() : fail(report.reason)));
    child.once('error', (error) => fail(error.message));
    child.once('close', () => fail(lastWordsIn(outFile)));
  }).finally(() => {
    if (child.connected) child.disconnect();
    child.unref();
  });
}

export async function endProcess(pid: number, signal: StopSignal): Promise<void> {
  send(pid, signal);
  // A paused daemon would never see its SIGTERM.
  send(pid, 'SIGCONT');
  const deadline = performance.now() + STOP_GRACE_SECONDS * 1000;
  while (!hasEnded(pid)) {
    if (performance.now() < deadline) await delay(EXIT_POLL_MS);
    else if (signal === 'SIGTERM') return endProcess(pid, 'SIGKILL');
    else throw ioError(`Process ${pid} is still there ${STOP_GRACE_SECONDS} s after SIGKILL`);
  }
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (systemCodeOf(error) !== 'ESRCH') throw error;
  }
}
