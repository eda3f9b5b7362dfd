import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { join } from 'node:path';
import type { Configuration } from '../../common/config/configuration.ts';
import { messageOf } from '../../common/errors.ts';
import type { Logger } from '../../common/logging.ts';
import { checkMemory, killDelay, maxLogDirectoryBytes, maxOutputBytes } from '../settings.ts';
import { pathInside } from './confined-path.ts';
import { ExitStatus, type ContainerExit, type ContainerSpec } from './container-spec.ts';
import type { Localizer } from './localizer.ts';
import { errorTails, listLogs, saveCapped } from './log-files.ts';
import { signalGroup, spawnGroup } from './process-group.ts';

/** How long to wait for output from a process that has left the group but holds its pipes. */
const DRAIN_MS = 1000;

interface Surroundings {
  readonly workDirectory: string;
  readonly logDirectory: string;
  readonly localizer: Localizer;
  readonly conf: Configuration;
  readonly log: Logger;
}

/** One process group, from the download of its files to the removal of its work directory. */
export class Container {
  readonly workDirectory: string;
  readonly logDirectory: string;
  /** Undefined if the container failed or was stopped before its process began. */
  readonly started: Promise<ChildProcess | undefined>;
  /** Never rejects. By then every process of the group is killed and the logs are whole. */
  readonly exited: Promise<ContainerExit>;
  private readonly stopping = new AbortController();
  private verdict?: ContainerExit;
  private groupId?: number;
  private wasOverMemory = false;
  private droppedLogBytes = 0;

  constructor(
    readonly spec: ContainerSpec,
    private readonly surroundings: Surroundings,
  ) {
    this.workDirectory = surroundings.workDirectory;
    this.logDirectory = surroundings.logDirectory;
    let announce: (child: ChildProcess | undefined) => void;
    this.started = new Promise((resolve) => (announce = resolve));
    this.exited = this.run((child) => announce(child))
      .catch(
        (error: unknown) => this.verdict ?? { exitCode: ExitStatus.invalid, diagnostics: messageOf(error) },
      )
      .finally(async () => {
        announce(undefined);
        await rm(this.workDirectory, { recursive: true, force: true, maxRetries: 3 }).catch(
          (error: unknown) => surroundings.log.warn(`Cannot remove ${this.workDirectory}`, error),
        );
      });
  }

  /** TERM to the whole group, then KILL. The exit carries the first code and reason given. */
  stop(
    exitCode: number = ExitStatus.killedByMaster,
    reason = 'Container killed on request.',
  ): Promise<ContainerExit> {
    if (!this.verdict) {
      this.verdict = { exitCode, diagnostics: reason };
      this.stopping.abort();
      this.signal('SIGTERM');
      setTimeout(() => this.signal('SIGKILL'), this.surroundings.conf.get(killDelay)).unref();
    }
    return this.exited;
  }

  signal(signal: NodeJS.Signals): void {
    if (this.groupId !== undefined) signalGroup(this.groupId, signal);
  }

  /** Stops the container if it is past a limit. */
  async enforceLimits(memoryByGroup: ReadonlyMap<number, number>): Promise<void> {
    if (this.groupId === undefined) return;
    const { conf } = this.surroundings;
    const { id, memoryMb = Infinity } = this.spec;
    const usedMb = Math.round(memoryByGroup.get(this.groupId) ?? 0);
    // A fork counts its parent's memory again for a moment, so one look is not enough.
    if (usedMb > memoryMb && this.wasOverMemory && conf.get(checkMemory)) {
      const reason = `Container ${id} is running beyond physical memory limits: it uses ${usedMb} MB of ${memoryMb} MB.`;
      void this.stop(ExitStatus.exceededMemory, reason);
    }
    this.wasOverMemory = usedMb > memoryMb;
    const logs = await listLogs(this.logDirectory);
    const logBytes = logs.reduce((sum, { size }) => sum + size, this.droppedLogBytes);
    if (logBytes > conf.get(maxLogDirectoryBytes)) {
      const reason = `Container ${id} has written ${logBytes} bytes of logs, which is past ${maxLogDirectoryBytes.key}.`;
      void this.stop(ExitStatus.excessLogs, reason);
    }
  }

  private async run(announce: (child: ChildProcess) => void): Promise<ContainerExit> {
    await this.prepare();
    if (this.verdict) return this.verdict;
    const child = spawnGroup(this.spec, this.workDirectory);
    const exit = once(child, 'exit') as Promise<[number | null, NodeJS.Signals]>;
    this.groupId = child.pid;
    const saved = this.saveOutput(child);
    if (child.pid !== undefined) announce(child);
    const [code, signal] = await exit;
    const { verdict } = this;
    this.signal('SIGKILL');
    this.groupId = undefined;
    const giveUp = setTimeout(() => child.stdio.forEach((pipe) => pipe?.destroy()), DRAIN_MS);
    await saved;
    clearTimeout(giveUp);
    child.stdio[3]?.destroy();
    if (verdict) return verdict;
    if (code === 0) return { exitCode: 0, diagnostics: '' };
    const exitCode = code ?? 128 + constants.signals[signal];
    const headline = `Container exited with a non-zero exit code ${exitCode}${code === null ? ` (${signal})` : ''}.`;
    return { exitCode, diagnostics: [headline, ...(await errorTails(this.logDirectory))].join('\n') };
  }

  private async prepare(): Promise<void> {
    const { files = [], resources } = this.spec;
    const stopped = once(this.stopping.signal, 'abort');
    await mkdir(join(this.workDirectory, 'tmp'), { recursive: true });
    await mkdir(this.logDirectory, { recursive: true });
    for (const [name, contents] of files) {
      await writeFile(pathInside(this.workDirectory, name), contents, { mode: 0o600 });
    }
    if (resources)
      await Promise.race([
        this.surroundings.localizer.link(resources, this.workDirectory, this.stopping.signal),
        stopped,
      ]);
  }

  private async saveOutput(child: ChildProcess): Promise<void> {
    const { conf, log } = this.surroundings;
    const { outputNames = ['stdout', 'stderr'], id } = this.spec;
    const saves = [child.stdout, child.stderr].map(async (output, index) => {
      if (!output) return;
      const path = join(this.logDirectory, outputNames[index]);
      await saveCapped(output, path, conf.get(maxOutputBytes), (bytes) => (this.droppedLogBytes += bytes));
    });
    await Promise.all(saves).catch((error: unknown) => log.warn(`Some output of ${id} was lost`, error));
  }
}
