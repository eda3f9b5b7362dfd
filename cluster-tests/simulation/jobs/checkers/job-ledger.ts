import { posix } from 'node:path';
import { expectedOutput } from '../word-count.ts';

/** What one job was asked, and all that anyone has been told or shown of it. */
export class JobLedger {
  /** Known once the submission has been answered. */
  id;
  /** The first final record that a client got. */
  ending;
  /** The names in the output directory when anything but `_temporary` was first seen there. */
  #published;
  #committedTasks = new Set();

  constructor({ world, observer, lines }, output) {
    Object.assign(this, { world, observer, lines, output });
    this.reduces = world.pick([0, 1, 2, 2]);
    this.splitBytes = Math.ceil(Buffer.byteLength(lines.join('\n')) / world.between(2, 3));
    world.listeners.add((text) => text.startsWith('Did ') && this.#changed(text.split(' ').slice(1)));
  }

  heard(update) {
    this.ending ??= update;
    if (update.state === this.ending.state) return;
    this.world.fail(`Final state: ${update.id} was ${this.ending.state}, and is now ${update.state}`);
  }

  /** For when the cluster is at rest. */
  async settle() {
    const names = await this.#look();
    const { state, tasks, counters } = this.ending ?? { state: 'never accepted' };
    if (state !== 'SUCCEEDED') {
      if (names) this.world.fail(`Final state: ${this.output} holds [${names}], and its job is ${state}`);
      return;
    }
    const [kind, count] = this.reduces > 0 ? ['r', this.reduces] : ['m', tasks.map];
    const parts = Array.from({ length: count }, (_, index) => `part-${kind}-0000${index}`);
    this.#expect('holds', names, ['_SUCCESS', ...parts]);
    const contents = await Promise.all(parts.map((name) => this.observer.read(`${this.output}/${name}`)));
    const lines = contents.join('').split('\n').slice(0, -1).sort();
    this.#expect('reads', lines, expectedOutput(this.lines, this.reduces));
    this.#expect('counts lines:', counters.test?.lines, this.lines.length);
  }

  #changed([operation, ...paths]) {
    const target = paths.at(-1);
    if (!`${target}/`.startsWith(`${this.output}/`)) return;
    if (operation === 'rename' && /\/task_\w+$/.test(target)) {
      if (this.#committedTasks.has(target)) this.world.fail(`One commit: ${target} was committed twice`);
      this.#committedTasks.add(target);
    } else if (this.#published || target === this.output) {
      // The NameNode may be down. The last look is not excused.
      this.#look().catch(() => {});
    }
  }

  /** What is published must appear all at once, and never change. */
  async #look() {
    const before = this.#published;
    const { fs } = this.observer;
    const entries = (await fs.status(this.output)) && (await fs.list(this.output));
    const names = entries?.map(({ path }) => posix.basename(path)).sort();
    const visible = names?.filter((name) => name !== '_temporary') ?? [];
    if (before) this.#expect('has changed to', visible, before);
    if (visible.length > 0) this.#published ??= visible;
    return names;
  }

  #expect(verb, found, wanted) {
    if (String(found) !== String(wanted)) {
      this.world.fail(`Job output: ${this.output} ${verb} [${found}], and should be [${wanted}]`);
    }
  }
}
