/** Shells that erase a cluster once its owner has gone, however it went. */
import { spawn, type ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { packageFile } from '../common/package-files.ts';
import { RECORD_FILE } from './locations.ts';

const RESET = '"$1" "$2" cluster reset --dir "$3"';

function spawnShell(script: string, args: readonly string[]): ChildProcess {
  const shell = spawn(
    'sh',
    ['-c', script, 'reaper', process.execPath, packageFile('dist/tusker.js'), ...args],
    {
      cwd: '/',
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    },
  );
  shell.unref();
  (shell.stdin as Socket).unref();
  return shell;
}

/** Waits on a pipe that only this process holds, which the system closes even after a SIGKILL. */
export function reapAfterThisProcess(temporaryDirectory: string): ChildProcess {
  return spawnShell(`read -r _; ${RESET}; rm -rf "$3"`, [temporaryDirectory]);
}

/** It gives up when the cluster is gone, so that it spares a later one in the same directory. */
export function reapAfter(owner: number, directory: string, clusterId: string): void {
  const script = `while grep -q "$6" "$5"; do kill -0 "$4" || exec ${RESET}; sleep 1; done`;
  spawnShell(script, [directory, String(owner), join(directory, RECORD_FILE), clusterId]);
}
