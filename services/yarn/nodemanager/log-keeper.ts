import { mkdir, readdir, readFile, rm, rmdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { nodeName } from '../../common/config/core-settings.ts';
import type { FileSystem } from '../../common/fs/file-system.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { childPath, parentPath } from '../../common/fs/path.ts';
import type { Logger } from '../../common/logging.ts';
import type { ApplicationRef } from '../containers/index.ts';
import { listLogs } from '../containers/log-files.ts';
import { storedLogsOf, writeBundle } from '../logs/log-bundle.ts';
import { parseContainerId } from '../protocol/index.ts';
import { remoteLogDirectory } from '../settings.ts';

/** For each container whose logs are here, a file of its id and this suffix names its user. */
const OWNER = '.owner';

/** Moves each container's logs to the cluster's file system as soon as it ends, so that they outlive the node. */
export class LogKeeper {
  private uploads = Promise.resolve();
  private readonly pending = new Set<Promise<void>>();
  private root?: Promise<void>;

  constructor(
    private readonly directory: string,
    private readonly fileSystems: FileSystems,
    private readonly log: Logger,
  ) {}

  /** Takes up what an earlier run could not move. Call it before any container starts. */
  async recover(): Promise<void> {
    await mkdir(this.directory, { recursive: true, mode: 0o700 });
    for (const containerId of await this.containers()) {
      const user = await readFile(join(this.directory, containerId + OWNER), 'utf8');
      this.keep({ id: parseContainerId(containerId).application, user }, containerId, Promise.resolve());
    }
  }

  keep(application: ApplicationRef, containerId: string, ended: Promise<unknown>): void {
    const ownerFile = join(this.directory, containerId + OWNER);
    const move = async (): Promise<void> => {
      await Promise.allSettled([writeFile(ownerFile, application.user), this.prepareRoot(), ended]);
      // One at a time, so that logs never crowd out the work.
      const upload = this.uploads.then(() => this.upload(application, containerId));
      this.uploads = upload.catch(() => undefined);
      await upload;
      await rm(this.directoryOf(containerId), { recursive: true, force: true });
      await rm(ownerFile, { force: true });
      // This fails while the application has other logs here.
      await rmdir(join(this.directory, application.id)).catch(() => undefined);
    };
    const moving = move()
      .catch((error: unknown) => this.log.warn(`The logs of ${containerId} stay on this node for now`, error))
      .finally(() => this.pending.delete(moving));
    this.pending.add(moving);
  }

  directoryOf(containerId: string): string {
    return join(this.directory, parseContainerId(containerId).application, containerId);
  }

  /** Those whose logs are still here. */
  async containers(): Promise<string[]> {
    const names = await readdir(this.directory);
    return names.filter((name) => name.endsWith(OWNER)).map((name) => name.slice(0, -OWNER.length));
  }

  async idle(): Promise<void> {
    await Promise.all(this.pending);
  }

  private prepareRoot(): Promise<void> {
    this.root ??= makeRoot(this.fileSystems).catch((error: unknown) => {
      this.root = undefined;
      throw error;
    });
    return this.root;
  }

  private async upload(application: ApplicationRef, containerId: string): Promise<void> {
    const files = await listLogs(this.directoryOf(containerId));
    if (files.every(({ size }) => size === 0)) return;
    await this.prepareRoot();
    const { conf } = this.fileSystems.context;
    const asOwner = this.fileSystems.with({ user: application.user });
    try {
      const { fs, path } = await asOwner.resolve(storedLogsOf(conf, application));
      const draft = childPath(path, `_${containerId}`);
      await pipeline(
        writeBundle(conf.get(nodeName), files),
        await fs.create(draft, { overwrite: true, permission: 0o600 }),
      );
      await fs.rename(draft, childPath(path, containerId), { overwrite: true });
    } finally {
      await asOwner.close();
    }
  }
}

/** Acts as the file system's owner, since a NodeManager may run as a user who cannot write in `/`. */
async function makeRoot(fileSystems: FileSystems): Promise<void> {
  const location = fileSystems.context.conf.get(remoteLogDirectory);
  const top = await (await fileSystems.resolve(location)).fs.status('/');
  const asOwner = fileSystems.with({ user: top!.owner });
  try {
    const { fs, path } = await asOwner.resolve(location);
    await makeShared(fs, path);
  } finally {
    await asOwner.close();
  }
}

/** Makes the directory and its missing parents as /tmp is: all may add to them, and remove only their own. */
async function makeShared(fs: FileSystem, path: string): Promise<void> {
  if (await fs.status(path)) return;
  await makeShared(fs, parentPath(path));
  await fs.mkdirs(path);
  await fs.setPermission(path, 0o1777);
}
