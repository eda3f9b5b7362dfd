import { finished } from 'node:stream/promises';
import { randomInt } from '../../../services/common/platform/random.ts';
import { BLOCK_SIZE } from './simulated-hdfs.ts';

/** What a writer sent to one file and what it was promised, which is all that the checker knows. */
export class FileHistory {
  written = Buffer.alloc(0);
  /** Bytes that survive anything, and bytes that survive anything but a loss of power. */
  durableLength = 0;
  visibleLength = 0;
  /** Where the file may be; `undefined` stands for nowhere. A call with no answer leaves two places. */
  places;

  constructor(path) {
    this.path = path;
    this.places = [undefined];
  }

  async moveTo(place, call) {
    this.places.push(place);
    const result = await call();
    this.places = [place];
    return result;
  }
}

/** Writes one file after another until told to stop. An error ends the file's story, not the writer's. */
export async function writeFiles(world, fs, directory, histories, shouldStop) {
  for (let index = 0; !shouldStop(); index++) {
    const history = new FileHistory(`${directory}/${index}`);
    histories.push(history);
    try {
      await liveOneFile(world, fs, history);
    } catch (error) {
      world.note(history.path, `failed: ${error.message}`);
      await world.sleep(500);
    }
  }
}

async function liveOneFile(world, fs, history) {
  const { path } = history;
  const chance = (probability) => world.random.next() < probability;
  await fill(world, await history.moveTo(path, () => fs.create(path)), history);
  while (chance(0.3)) await fill(world, await fs.append(path), history);
  if (chance(0.3)) await history.moveTo(`${path}.moved`, () => fs.rename(path, `${path}.moved`));
  if (chance(0.2)) await history.moveTo(undefined, () => fs.delete(history.places[0]));
}

async function fill(world, writer, history) {
  const closed = finished(writer);
  const acknowledged = (promise) => Promise.race([promise, closed]);
  for (let writes = randomInt(world.random, 6); writes > 0; writes--) {
    const chunk = world.random.bytes(1 + randomInt(world.random, BLOCK_SIZE));
    history.written = Buffer.concat([history.written, chunk]);
    writer.write(chunk);
    const step = world.random.next();
    if (step < 0.25) {
      await acknowledged(writer.hsync());
      history.durableLength = history.visibleLength = history.written.length;
    } else if (step < 0.5) {
      await acknowledged(writer.hflush());
      history.visibleLength = history.written.length;
    }
    await acknowledged(world.sleep(world.random.next() ** 3 * 1000));
  }
  writer.end();
  await closed;
  history.durableLength = history.visibleLength = history.written.length;
}
