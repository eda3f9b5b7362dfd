import { randomInt } from '../../../services/common/platform/random.ts';

const SECTOR_BYTES = 512;

const resized = (bytes, length) => (length === bytes.length ? bytes : Buffer.concat([bytes], length));

/** A change without data sets the length. */
function changed(bytes, { position, data }) {
  if (!data) return resized(bytes, position);
  const result = resized(bytes, Math.max(bytes.length, position + data.length));
  result.set(data, position);
  return result;
}

/** New bytes can break off anywhere. Old ones are replaced a sector at a time. */
function torn(random, bytes, { position, data }) {
  let end = position + Math.floor(data.length ** random.next());
  if (bytes.subarray(end, position + data.length).some((byte) => byte !== 0)) end -= end % SECTOR_BYTES;
  return end > position ? changed(bytes, { position, data: data.subarray(0, end - position) }) : bytes;
}

/** A file as programs see it, and as it would be after a loss of power. */
export class StoredFile {
  #unsynced = [];
  #durable;

  constructor(bytes = Buffer.alloc(0)) {
    this.replace(bytes);
  }

  /** Behind the back of every program, as decay does. */
  replace(bytes) {
    this.bytes = Buffer.from(bytes);
    this.#durable = Buffer.from(bytes);
    this.#unsynced = [];
  }

  write(data, position) {
    if (data.length > 0) this.#change({ position, data });
  }

  truncate(length) {
    this.#change({ position: length });
  }

  read(into, position) {
    return this.bytes.subarray(position).copy(into);
  }

  sync() {
    this.#durable = this.#unsynced.splice(0).reduce(changed, this.#durable);
  }

  /** As Linux does: the writes stay readable, but no later sync stores them. */
  failSync() {
    this.#unsynced = this.#unsynced.filter(({ data }) => !data);
  }

  /** Each unsynced change is kept, dropped or torn, whatever became of the others. */
  losePower(random) {
    for (const change of this.#unsynced) {
      const fate = randomInt(random, 3);
      if (fate === 0) this.#durable = changed(this.#durable, change);
      else if (fate === 1 && change.data) this.#durable = torn(random, this.#durable, change);
    }
    this.replace(this.#durable);
  }

  copy() {
    return new StoredFile(this.bytes);
  }

  #change(change) {
    this.bytes = changed(this.bytes, change);
    this.#unsynced.push(change);
  }
}
