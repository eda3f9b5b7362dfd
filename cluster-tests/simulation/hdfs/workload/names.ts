import { finished } from 'node:stream/promises';
import { connectFailed, timedOut } from '../../../../services/common/errors.ts';
import { leaseExpired, safeMode } from '../../../../services/hdfs/protocol/errors.ts';
import { DONE, REFUSED } from '../checkers/tree-model.ts';

export const NAMES_ROOT = '/names';
/** Few, so that clients get in each other's way. */
const PATHS = ['a', 'b', 'a/a', 'a/b', 'b/a'].map((name) => `${NAMES_ROOT}/${name}`);

export const modelEntries = (entries) =>
  entries
    .map(({ path, isDirectory }) => (isDirectory ? `${path}/` : path))
    .sort()
    .join();

const CALLS = {
  mkdirs: (fs, path) => fs.mkdirs(path).then(() => DONE),
  rename: (fs, from, to) => fs.rename(from, to).then(() => DONE),
  delete: async (fs, path) => ((await fs.delete(path, { recursive: true })) ? DONE : REFUSED),
  list: async (fs, path) => modelEntries(await fs.list(path)),
  async create(fs, path) {
    // Another client may delete the file before it is closed.
    await Promise.allSettled([finished((await fs.create(path)).end())]);
    return DONE;
  },
};

function refusal(error) {
  const isUnanswered = [connectFailed, timedOut, safeMode].some((kind) => kind.is(error));
  if (isUnanswered || /edit log|is stopping/.test(error.message)) throw error;
  // The repeat of a create finds that its file has been deleted since.
  return leaseExpired.is(error) ? DONE : REFUSED;
}

export function changeName({ scene: { world, names }, fs }) {
  const operation = world.pick(Object.keys(CALLS));
  const paths = operation === 'rename' ? [world.pick(PATHS), world.pick(PATHS)] : [world.pick(PATHS)];
  return names.record([operation, ...paths], () => CALLS[operation](fs, ...paths).catch(refusal));
}
