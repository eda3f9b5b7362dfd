import type { RequestListener } from 'node:http';
import type { Address } from '../../common/address.ts';
import type { Logger } from '../../common/logging.ts';
import { packageFile } from '../../common/package-files.ts';
import type { Container, ContainerRuntime } from '../../yarn/containers/index.ts';
import { shuffleListener } from '../shuffle/server.ts';
import type { ContainerEnd, LaunchOrder, Order } from './protocols.ts';
import {
  DIRECTORIES_VARIABLE,
  mapOutputRoot,
  RUNTIME_FILE,
  taskArguments,
  taskVariables,
} from './task-command.ts';

export interface LauncherOptions {
  readonly runtime: ContainerRuntime;
  readonly log: Logger;
  /** Where task processes find their masters. */
  readonly umbilical: Address;
  readonly environment: Readonly<Record<string, string | undefined>>;
  readonly onLaunch?: (container: Container) => void;
  readonly onEnd: (end: ContainerEnd) => void;
}

/** Carries out a slot pool's orders on this machine, for local mode and the TaskTracker. */
export class TaskLauncher {
  /** Serves the output of the maps that ran here. */
  readonly shuffle: RequestListener;
  private readonly jobs = new Map<string, LaunchOrder['job']>();
  private readonly containers = new Map<string, Container>();
  private readonly finishing = new Set<Promise<void>>();

  constructor(private readonly options: LauncherOptions) {
    const { runtime, log } = options;
    this.shuffle = shuffleListener({
      log,
      findJob: (id) => {
        const job = this.jobs.get(id);
        if (!job) return undefined;
        const outputRoot = mapOutputRoot(runtime.applicationDirectory(job));
        return { key: Buffer.from(job.shuffleKey, 'hex'), outputRoot };
      },
    });
  }

  get runningTasks(): number {
    return this.containers.size;
  }

  obey(order: Order): void {
    if (order.type === 'launch') this.launch(order);
    else if (order.type === 'stop') void this.containers.get(order.containerId)?.stop();
    else this.finishJob(order.jobId);
  }

  /** Resolves when no process or file of any job is left. */
  async finishAll(): Promise<void> {
    for (const id of this.jobs.keys()) this.finishJob(id);
    await Promise.all(this.finishing);
  }

  private launch({ containerId, job, memoryMb, ticket }: LaunchOrder): void {
    const { runtime, umbilical, environment, onLaunch, onEnd } = this.options;
    const container = runtime.launch({
      id: containerId,
      application: job,
      command: [process.execPath, ...taskArguments(packageFile(RUNTIME_FILE), memoryMb)],
      environment: {
        ...environment,
        ...taskVariables(umbilical, ticket),
        [DIRECTORIES_VARIABLE]: runtime.applicationDirectory(job),
      },
      resources: new Map(job.files.map((file) => [file.linkName, file])),
      memoryMb,
    });
    this.jobs.set(job.id, job);
    this.containers.set(containerId, container);
    onLaunch?.(container);
    void container.exited.then((exit) => {
      this.containers.delete(containerId);
      onEnd({ containerId, ...exit });
    });
  }

  private finishJob(id: string): void {
    const job = this.jobs.get(id);
    if (!job) return;
    this.jobs.delete(id);
    const finished = this.options.runtime
      .finishApplication(job)
      .catch((error: unknown) => this.options.log.warn(`Cannot remove the files of ${id}`, error))
      .finally(() => this.finishing.delete(finished));
    this.finishing.add(finished);
  }
}
