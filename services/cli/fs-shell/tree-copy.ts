import { baseName, isWithin } from '../../common/fs/path.ts';
import { checkDestination, refuseIdentical, targetOf } from './destination.ts';
import {
  alreadyExists,
  childOf,
  childrenOf,
  existing,
  refreshed,
  requireDirectory,
  type Existing,
  type Item,
} from './item.ts';
import { OrderedWork } from './ordered-work.ts';
import type { Shell } from './shell.ts';
import { contentsOf, TEMPORARY_SUFFIX, Transfer, type SaveOptions } from './transfer.ts';

export type Attribute = 'times' | 'ownership' | 'permission';

export interface CopyOptions extends SaveOptions {
  readonly preserve: readonly Attribute[];
  readonly verifyChecksum: boolean;
  /** How many files to copy at once. By default, many small ones or a few large ones. */
  readonly parallelism?: number;
  readonly removeSource?: boolean;
}

const SMALL_FILES_AT_ONCE = 32;
const LARGE_FILES_AT_ONCE = 4;
const SMALL_FILE_BYTES = 1 << 20;

export async function copyAll(
  shell: Shell,
  sources: Item[],
  destination: Item,
  options: CopyOptions,
): Promise<void> {
  await checkDestination(destination, sources.length, options.overwrite);
  await Transfer.run(shell, (transfer) =>
    new TreeCopy(shell, transfer, options).copyAll(sources, destination),
  );
}

/** Walks the sources in order, making directories as it goes, while the files are copied behind it. */
class TreeCopy {
  private readonly work: OrderedWork;

  constructor(
    private readonly shell: Shell,
    private readonly transfer: Transfer,
    private readonly options: CopyOptions,
  ) {
    this.work = new OrderedWork(shell, options.parallelism ?? SMALL_FILES_AT_ONCE);
  }

  async copyAll(sources: readonly Item[], destination: Item): Promise<void> {
    this.expect(sources);
    const names = new Set<string>();
    for (const source of sources) {
      // Such a source depends on how the earlier copies end.
      const name = baseName(source.path);
      if (names.has(name) || (source.fs === destination.fs && isWithin(source.path, destination.path))) {
        await this.work.drain();
      }
      names.add(name);
      await this.copy(source, () => targetOf(existing(source), destination));
    }
    await this.work.drain();
  }

  private async copy(source: Item, findTarget: () => Item | Promise<Item>): Promise<void> {
    const { status } = source;
    if (!status?.isDirectory) {
      return this.work.start(this.weightOf(source), async () =>
        this.copyFile(existing(source), await findTarget()),
      );
    }
    try {
      await this.copyDirectory(existing(source), await findTarget());
    } catch (error) {
      await this.work.drain();
      await this.shell.attempt(() => {
        throw error;
      });
    }
  }

  private weightOf({ path, status }: Item): number {
    // Its name may be the temporary name of another file, so it goes alone.
    if (path.endsWith(TEMPORARY_SUFFIX)) return this.work.capacity;
    const isLarge = this.options.parallelism === undefined && (status?.length ?? 0) > SMALL_FILE_BYTES;
    return isLarge ? SMALL_FILES_AT_ONCE / LARGE_FILES_AT_ONCE : 1;
  }

  private async copyFile(source: Existing, target: Item): Promise<void> {
    if (this.options.direct || this.options.removeSource) refuseIdentical(source, target);
    await this.transfer.save(contentsOf(source, this.options.verifyChecksum), target, this.options);
    await this.finish(source, target);
  }

  private async copyDirectory(source: Existing, target: Item): Promise<void> {
    const { preserve, removeSource, parallelism } = this.options;
    if (parallelism === 1) await this.work.drain();
    if (removeSource && target.status?.isDirectory) throw alreadyExists(target);
    if (target.status) requireDirectory(target);
    else await target.fs.mkdirs(target.path);

    const children = await childrenOf(source);
    this.expect(children);
    for (const child of children) {
      const inside = childOf(target, baseName(child.path));
      // A directory that was just made has nothing in it to look up.
      await this.copy(child, () => (target.status ? refreshed(inside) : inside));
    }
    if (preserve.length > 0 || removeSource) {
      await this.work.drain();
      await this.finish(source, target);
    }
  }

  private async finish(source: Existing, { fs, path }: Item): Promise<void> {
    const { preserve, removeSource } = this.options;
    const { modificationTime, accessTime, owner, group, permission } = source.status;
    if (preserve.includes('times')) await fs.setTimes(path, { modificationTime, accessTime });
    if (preserve.includes('ownership')) await fs.setOwner(path, { owner, group });
    if (preserve.includes('permission')) await fs.setPermission(path, permission);
    if (removeSource) await source.fs.delete(source.path);
  }

  private expect(items: readonly Item[]): void {
    for (const { status } of items)
      if (status && !status.isDirectory) this.transfer.progress.expect(status.length);
  }
}
