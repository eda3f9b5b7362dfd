import { posix } from 'node:path';
import { randomInt } from '../../../services/common/platform/random.ts';

export const systemError = (code, path) => Object.assign(new Error(`${code}: ${path}`), { code });

const resized = (bytes, length) => Buffer.concat([bytes], length);

export class StoredFile {
  bytes = Buffer.alloc(0);
  #durable = this.bytes;
  /** The contents after each change since the last sync. */
  #versions = [];

  write(data, position) {
    const next = resized(this.bytes, Math.max(this.bytes.length, position + data.length));
    next.set(data, position);
    this.#become(next);
  }

  truncate(length) {
    this.#become(resized(this.bytes, length));
  }

  sync() {
    this.#durable = this.bytes;
    this.#versions = [];
  }

  /** Keeps some of the unsynced changes, and perhaps the torn start of one more. */
  losePower(random) {
    const kept = randomInt(random, this.#versions.length + 1);
    const whole = this.#versions[kept - 1] ?? this.#durable;
    const torn = this.#versions[kept]?.subarray(whole.length) ?? Buffer.alloc(0);
    this.bytes = Buffer.concat([whole, torn.subarray(0, randomInt(random, torn.length))]);
    this.sync();
  }

  #become(next) {
    this.bytes = next;
    this.#versions.push(next);
  }
}

export class StoredDirectory {
  entries = new Map();
  durableEntries = new Map();
}

const assign = (entries, name, node) => (node ? entries.set(name, node) : entries.delete(name));

/** The names on one disk. A change of names is atomic, and is durable once its directory has been synced. */
export class StoredTree {
  #root = new StoredDirectory();
  /** Each is a list of `{directory, name, node}`; no node means that the name went. */
  #unsyncedChanges = [];

  find(path) {
    const names = path.split('/').filter((name) => name !== '');
    return names.reduce((node, name) => node?.entries?.get(name), this.#root);
  }

  get(path) {
    const node = this.find(path);
    if (!node) throw systemError('ENOENT', path);
    return node;
  }

  /** Takes pairs of a path and its new node. */
  link(...pairs) {
    const change = pairs.map(([path, node]) => ({
      directory: this.get(posix.dirname(path)),
      name: posix.basename(path),
      node,
    }));
    for (const { directory, name, node } of change) assign(directory.entries, name, node);
    this.#unsyncedChanges.push(change);
  }

  /** A rename drags along the earlier changes of the other directory that it touched. */
  syncDirectory(path) {
    const directories = new Set([this.get(path)]);
    const due = new Set();
    for (const change of this.#unsyncedChanges.toReversed()) {
      if (!change.some(({ directory }) => directories.has(directory))) continue;
      due.add(change);
      for (const { directory } of change) directories.add(directory);
    }
    this.#persist(this.#unsyncedChanges.filter((change) => due.has(change)));
    this.#unsyncedChanges = this.#unsyncedChanges.filter((change) => !due.has(change));
  }

  losePower(random) {
    this.#persist(this.#unsyncedChanges.slice(0, randomInt(random, this.#unsyncedChanges.length + 1)));
    this.#unsyncedChanges = [];
    const revert = (node) => {
      if (node instanceof StoredFile) return node.losePower(random);
      node.entries = new Map(node.durableEntries);
      node.entries.forEach(revert);
    };
    revert(this.#root);
  }

  #persist(changes) {
    for (const { directory, name, node } of changes.flat()) assign(directory.durableEntries, name, node);
  }
}
