import { ioError } from '../../../services/common/errors.ts';
import { StoredTree, systemError } from './stored-tree.ts';

const CAPACITY = 2 ** 40;
const SLOWEST_OPERATION_MS = 0.5;
const SLOWEST_SYNC_MS = 8;
const NEEDS_SPACE = new Set(['create', 'write', 'makeDirectories']);

/** One machine's disk. What was not synced survives a killed process, but not a loss of power. */
export class SimulatedDisk {
  tree = new StoredTree();
  available = CAPACITY;
  /** Called with the name and the path of each operation, just before it. One may throw, or kill the process. */
  watchers = new Set();
  #lockOwners = new Map();

  constructor(world) {
    this.world = world;
  }

  /** Gives the function that frees the space again. */
  fill(available = 0) {
    this.available = available;
    return () => (this.available = CAPACITY);
  }

  /** Throws if the operation is to fail. */
  admit(operation, path) {
    for (const watch of this.watchers) watch(operation, path);
    if (this.available === 0 && NEEDS_SPACE.has(operation)) throw systemError('ENOSPC', path);
  }

  /** The disk as one process sees it. Each operation takes time, and never happens if the process dies first. */
  viewFor(process) {
    const { tree } = this;
    const perform = (operation, path, act, onFailure) =>
      new Promise((resolve, reject) => {
        const slowestMs = operation.startsWith('sync') ? SLOWEST_SYNC_MS : SLOWEST_OPERATION_MS;
        process.clock.after(this.world.random.next() * slowestMs, () => {
          try {
            this.admit(operation, path);
            if (process.isAlive) resolve(act());
          } catch (error) {
            onFailure?.();
            reject(error);
          }
        });
      });
    const onPath = (operation, act) => (path, other) => perform(operation, path, () => act(path, other));

    const handleOf = (file, path) => ({
      read: (into, position) => perform('read', path, () => file.read(into, position)),
      write: (buffers, position) =>
        perform('write', path, () => file.write(Buffer.concat(buffers), position)),
      sync: () =>
        perform(
          'sync',
          path,
          () => file.sync(),
          () => file.failSync(),
        ),
      truncate: (length) => perform('truncate', path, () => file.truncate(length)),
      size: () => perform('stat', path, () => file.bytes.length),
      close: async () => {},
    });
    const open = onPath('open', (path) => handleOf(tree.get(path), path));
    const create = onPath('create', (path) => {
      tree.find(path)?.truncate(0);
      return handleOf(tree.findOrCreate(path), path);
    });

    return {
      open: (path, mode) => (mode === 'create' ? create(path) : open(path)),
      readFile: onPath('read', (path) => Buffer.from(tree.get(path).bytes)),
      stat: onPath('stat', (path) => {
        const node = tree.find(path);
        return node && { isDirectory: !node.bytes, size: node.bytes?.length ?? 0, modifiedAt: 0 };
      }),
      list: onPath('list', (path) => [...tree.get(path).entries.keys()]),
      makeDirectories: onPath('makeDirectories', (path) => tree.makeDirectories(path)),
      rename: onPath('rename', (from, to) => tree.rename(from, to)),
      remove: onPath('remove', (path) => tree.remove(path)),
      syncDirectory: onPath('syncDirectory', (path) => tree.syncDirectory(path)),
      space: async () => ({ capacity: CAPACITY, available: this.available }),
      lock: onPath('lock', (directory) => this.#lock(directory, process)),
    };
  }

  #lock(directory, process) {
    if (this.#lockOwners.get(directory)?.isAlive) throw ioError(`Cannot lock storage ${directory}`);
    this.#lockOwners.set(directory, process);
    return { release: () => this.#lockOwners.delete(directory) };
  }
}
