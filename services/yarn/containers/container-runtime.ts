import { mkdir, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ioError } from '../../common/errors.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import type { Logger } from '../../common/logging.ts';
import { every, type Timer } from '../../common/platform/clock.ts';
import type { DiskLock } from '../../common/platform/disk.ts';
import { monitorInterval } from '../settings.ts';
import { joinNames } from './confined-path.ts';
import { ExitStatus, type ApplicationRef, type ContainerSpec } from './container-spec.ts';
import { Container } from './container.ts';
import { stopDiskFiller } from './disk-guard.ts';
import { Localizer } from './localizer.ts';
import { memoryByGroup } from './process-group.ts';

export interface ContainerRuntimeOptions {
  readonly localDirectory: string;
  readonly logDirectory: string;
  /** Where resources come from. Its configuration and platform are the runtime's too. */
  readonly fileSystems: FileSystems;
  readonly log: Logger;
}

interface LocalApplication extends ApplicationRef {
  readonly localizer: Localizer;
  readonly containers: Set<Container>;
}

const removeTree = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 3 });

/** Runs containers on this machine, in Hadoop's directory layout. Logs are the caller's to remove. */
export class ContainerRuntime {
  private readonly applications = new Map<string, LocalApplication>();
  private readonly monitor: Timer;
  private stopped = false;

  /** Takes the local directory for itself, and clears what an earlier run left there. */
  static async start(options: ContainerRuntimeOptions): Promise<ContainerRuntime> {
    await mkdir(options.localDirectory, { recursive: true, mode: 0o700 });
    const lock = await options.fileSystems.context.platform.disk.lock(options.localDirectory);
    await removeTree(join(options.localDirectory, 'usercache'));
    return new ContainerRuntime(options, lock);
  }

  private constructor(
    private readonly options: ContainerRuntimeOptions,
    private readonly lock: DiskLock,
  ) {
    const { conf, platform } = options.fileSystems.context;
    const check = (): void =>
      void this.enforceLimits().catch((error: unknown) =>
        options.log.warn('Cannot check the limits of containers', error),
      );
    this.monitor = every(platform.clock, conf.get(monitorInterval), check, { background: true });
  }

  /** Holds the work directories, and whatever must last until the application ends, such as map output. */
  applicationDirectory({ id, user }: ApplicationRef): string {
    return joinNames(resolve(this.options.localDirectory), 'usercache', user, 'appcache', id);
  }

  /** Where a container of this id works and logs. */
  directoriesOf(
    application: ApplicationRef,
    containerId: string,
  ): { workDirectory: string; logDirectory: string } {
    return {
      workDirectory: joinNames(this.applicationDirectory(application), containerId),
      logDirectory: joinNames(resolve(this.options.logDirectory), application.id, containerId),
    };
  }

  launch(spec: ContainerSpec): Container {
    const { localizer, containers } = this.application(spec.application);
    const { fileSystems, log } = this.options;
    const directories = this.directoriesOf(spec.application, spec.id);
    const container = new Container(spec, { ...directories, localizer, conf: fileSystems.context.conf, log });
    containers.add(container);
    void container.exited.then(() => containers.delete(container));
    return container;
  }

  /** Stops the application's containers and removes its files. */
  async finishApplication(ref: ApplicationRef): Promise<void> {
    const application = this.applications.get(ref.id);
    this.applications.delete(ref.id);
    const reason = 'Container killed because its application has ended.';
    await Promise.all(
      [...(application?.containers ?? [])].map((each) =>
        each.stop(ExitStatus.killedAfterApplicationEnded, reason),
      ),
    );
    await application?.localizer.close();
    await removeTree(this.applicationDirectory(ref));
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.monitor.cancel();
    for (const container of this.containers())
      void container.stop(ExitStatus.aborted, 'The worker is shutting down.');
    await Promise.all([...this.applications.values()].map((each) => this.finishApplication(each)));
    this.lock.release();
  }

  private application({ id, user }: ApplicationRef): LocalApplication {
    if (this.stopped) throw ioError('The worker is shutting down');
    let application = this.applications.get(id);
    if (!application) {
      const cache = join(this.applicationDirectory({ id, user }), 'filecache');
      const localizer = new Localizer(cache, this.options.fileSystems.with({ user, isForJob: true }));
      application = { id, user, localizer, containers: new Set() };
      this.applications.set(id, application);
    }
    return application;
  }

  private containers(): Container[] {
    return [...this.applications.values()].flatMap(({ containers }) => [...containers]);
  }

  private async enforceLimits(): Promise<void> {
    if (this.containers().length === 0) return;
    const memory = await memoryByGroup();
    for (const container of this.containers()) await container.enforceLimits(memory);

    const { conf, platform } = this.options.fileSystems.context;
    const users = [...this.applications.values()].map((application) => ({
      directory: this.applicationDirectory(application),
      containers: [...application.containers],
    }));
    await stopDiskFiller(users, await platform.disk.space(this.options.localDirectory), conf);
  }
}
