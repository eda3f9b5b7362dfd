/** What was sent to one file and what its writers were promised, which is all that a read is judged by. */
export class FileLedger {
  written = Buffer.alloc(0);
  /** Whether it is known to exist, known not to, or `undefined` after a call that got no answer. */
  exists = undefined;
  /** Bytes that survive anything. */
  #durable = 0;
  /** Bytes that survive anything but a loss of power, and how many losses there had been before them. */
  #visible = { length: 0, powerLosses: 0 };
  /** Odd while bytes are being taken away. */
  #version = 0;

  constructor(world, path) {
    this.world = world;
    this.path = path;
  }

  get isSteady() {
    return this.exists === true && this.#version % 2 === 0;
  }

  async creating(call) {
    const writer = await call;
    this.exists = true;
    return writer;
  }

  wrote(bytes) {
    this.written = Buffer.concat([this.written, bytes]);
  }

  async flushing(call) {
    const promise = { length: this.written.length, powerLosses: this.world.powerLosses };
    await call;
    this.#visible = promise;
  }

  /** For an hsync or a close. */
  async syncing(call) {
    const { length } = this.written;
    await call;
    this.#durable = length;
  }

  async truncating(length, call) {
    this.#version++;
    this.#durable = this.#visible.length = length;
    await call;
    this.written = this.written.subarray(0, length);
    this.#version++;
  }

  async deleting(call) {
    this.#version++;
    this.exists = undefined;
    await call;
    this.exists = false;
  }

  /** A read may fail. Its error is passed on, unless the file was being cut or deleted. */
  async reading(call) {
    const [version, durable, visible] = [this.#version, this.#durable, this.#visible];
    const contents = await call.catch((error) => {
      if (version === this.#version) throw error;
    });
    if (version !== this.#version) return undefined;
    const promised = Math.max(durable, visible.powerLosses === this.world.powerLosses ? visible.length : 0);
    if (!contents.equals(this.written.subarray(0, contents.length))) {
      this.world.fail(`Acknowledged bytes: a read of ${this.path} gave bytes that were not written there`);
    } else if (contents.length < promised) {
      this.world.fail(`Acknowledged bytes: a read of ${this.path} gave ${contents.length} of ${promised}`);
    }
    return contents;
  }

  /** Once the file is closed or gone, with no call on its way, what is found must stay. */
  async settle(status, read) {
    const exists = status !== undefined;
    if (exists !== (this.exists ?? exists)) {
      this.world.fail(`Acknowledged bytes: ${this.path} ${exists ? 'has come back' : 'is gone'}`);
    }
    this.exists = exists;
    if (!exists) return;
    this.#version = 0;
    try {
      this.written = await this.reading(read());
      this.#durable = this.written.length;
    } catch (error) {
      this.world.fail(`Acknowledged bytes: ${this.path} cannot be read: ${error.message}`);
    }
  }
}
