import { posix } from 'node:path';
import { randomInt } from '../../../services/common/platform/random.ts';
import { StoredFile } from './stored-file.ts';

export const systemError = (code, path) => Object.assign(new Error(`${code}: ${path}`), { code });

class StoredDirectory {
  entries = new Map();
  durableEntries = new Map();

  losePower(random) {
    this.entries = new Map(this.durableEntries);
    for (const node of this.entries.values()) node.losePower(random);
  }

  copy() {
    const copy = new StoredDirectory();
    for (const [name, node] of this.entries) copy.entries.set(name, node.copy());
    copy.durableEntries = new Map(copy.entries);
    return copy;
  }
}

const assign = (entries, name, node) => (node ? entries.set(name, node) : entries.delete(name));

/** The names on one disk. A change of names is atomic, and is durable once its directory has been synced. */
export class StoredTree {
  #root = new StoredDirectory();
  /** Each is a list of `{directory, name, node}`; no node means that the name went. */
  #unsynced = [];

  find(path) {
    let node = this.#root;
    for (const name of path.split('/')) if (name !== '') node = node?.entries?.get(name);
    return node;
  }

  get(path) {
    const node = this.find(path);
    if (!node) throw systemError('ENOENT', path);
    return node;
  }

  /** Every file below a directory, as `{path, name, file}`. */
  files(directory) {
    return [...(this.find(directory)?.entries ?? [])].flatMap(([name, file]) => {
      const path = `${directory}/${name}`;
      return file.entries ? this.files(path) : [{ path, name, file }];
    });
  }

  findOrCreate(path) {
    if (!this.find(path)) this.#link([path, new StoredFile()]);
    return this.get(path);
  }

  makeDirectories(path) {
    if (this.find(path)) return;
    this.makeDirectories(posix.dirname(path));
    this.plant(path, new StoredDirectory());
  }

  rename(from, to) {
    if (this.find(to)?.entries?.size > 0) throw systemError('ENOTEMPTY', to);
    this.#link([from, undefined], [to, this.get(from)]);
  }

  remove(path) {
    if (this.find(path)) this.#link([path, undefined]);
  }

  /** Durably puts a file, a tree or nothing at a path. */
  plant(path, node) {
    this.#link([path, node]);
    this.syncDirectory(posix.dirname(path));
  }

  syncDirectory(path) {
    this.#sync(this.get(path));
  }

  /** Some directories may have reached the disk ahead of the rest, which get there in order. */
  losePower(random) {
    for (const [{ directory }] of this.#unsynced) if (random.next() < 0.1) this.#sync(directory);
    this.#persist(this.#unsynced.slice(0, randomInt(random, this.#unsynced.length + 1)));
    this.#unsynced = [];
    this.#root.losePower(random);
  }

  /** Takes pairs of a path and its new node. */
  #link(...pairs) {
    const change = pairs.map(([path, node]) => ({
      directory: this.get(posix.dirname(path)),
      name: posix.basename(path),
      node,
    }));
    for (const { directory, name, node } of change) assign(directory.entries, name, node);
    this.#unsynced.push(change);
  }

  /** A rename drags along the earlier changes of the other directory that it touched. */
  #sync(first) {
    const directories = new Set([first]);
    const due = new Set();
    for (const change of this.#unsynced.toReversed()) {
      if (!change.some(({ directory }) => directories.has(directory))) continue;
      due.add(change);
      for (const { directory } of change) directories.add(directory);
    }
    this.#persist([...due].reverse());
    this.#unsynced = this.#unsynced.filter((change) => !due.has(change));
  }

  #persist(changes) {
    for (const change of changes) {
      for (const { directory, name, node } of change) assign(directory.durableEntries, name, node);
    }
  }
}
