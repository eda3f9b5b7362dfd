import { posix } from 'node:path';
import { ioError } from '../../../services/common/errors.ts';
import { StoredDirectory, StoredFile, StoredTree, systemError } from './stored-tree.ts';

const CAPACITY = 2 ** 40;
const SLOWEST_OPERATION_MS = 0.5;
const SLOWEST_SYNC_MS = 10;

/** One machine's disk. What was not synced survives a killed process, but not a loss of power. */
export class SimulatedDisk {
  tree = new StoredTree();
  /** Makes every sync a lie, to show that the checkers notice. */
  ignoresSyncs = false;
  #lockOwners = new Map();

  constructor(timeline, random) {
    this.timeline = timeline;
    this.random = random;
  }

  losePower() {
    this.tree.losePower(this.random);
  }

  /** The disk as one process sees it. Each operation takes time, and never happens if the process dies first. */
  viewFor(life) {
    const { tree } = this;
    const clock = this.timeline.clockFor(life);
    const slow =
      (operation, slowestMs = SLOWEST_OPERATION_MS) =>
      (...args) =>
        new Promise((resolve) => clock.after(this.random.next() * slowestMs, resolve)).then(() =>
          operation(...args),
        );
    const syncing = (sync) => slow((path) => void (this.ignoresSyncs || sync(path)), SLOWEST_SYNC_MS);

    const handleOf = (file) => ({
      read: slow((into, position) => file.bytes.subarray(position).copy(into)),
      write: slow((buffers, position) => file.write(Buffer.concat(buffers), position)),
      sync: syncing(() => file.sync()),
      truncate: slow((length) => file.truncate(length)),
      size: slow(() => file.bytes.length),
      close: async () => {},
    });

    return {
      open: slow((path, mode) => {
        if (mode === 'create' && !tree.find(path)) tree.link([path, new StoredFile()]);
        else if (mode === 'create') tree.get(path).truncate(0);
        return handleOf(tree.get(path));
      }),
      readFile: slow((path) => Buffer.from(tree.get(path).bytes)),
      stat: slow((path) => {
        const node = tree.find(path);
        return (
          node && {
            isDirectory: node instanceof StoredDirectory,
            size: node.bytes?.length ?? 0,
            modifiedAt: 0,
          }
        );
      }),
      list: slow((path) => [...tree.get(path).entries.keys()]),
      makeDirectories: slow((path) => this.#makeDirectories(path)),
      rename: slow((from, to) => {
        if (tree.find(to)?.entries?.size > 0) throw systemError('ENOTEMPTY', to);
        tree.link([from, undefined], [to, tree.get(from)]);
      }),
      remove: slow((path) => void (tree.find(path) && tree.link([path, undefined]))),
      syncDirectory: syncing((path) => tree.syncDirectory(path)),
      space: slow(() => ({ capacity: CAPACITY, available: CAPACITY })),
      lock: slow((directory) => this.#lock(directory, life)),
    };
  }

  #makeDirectories(path) {
    if (this.tree.find(path)) return;
    this.#makeDirectories(posix.dirname(path));
    this.tree.link([path, new StoredDirectory()]);
    this.tree.syncDirectory(posix.dirname(path));
  }

  #lock(directory, life) {
    if (this.#lockOwners.get(directory)?.alive) throw ioError(`Cannot lock storage ${directory}`);
    const lockFile = posix.join(directory, 'in_use.lock');
    if (!this.tree.find(lockFile)) this.tree.link([lockFile, new StoredFile()]);
    this.#lockOwners.set(directory, life);
    return { release: () => this.#lockOwners.delete(directory) };
  }
}
