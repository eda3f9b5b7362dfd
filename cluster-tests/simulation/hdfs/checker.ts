import { readWhole } from '../../../services/common/fs/whole-file.ts';

const HEALING_LIMIT_MS = 5 * 60_000;

/** Waits until no file is open and every block has all its replicas. Gives what is still wrong after the limit. */
export async function checkHealing(world, { namenode }) {
  let problems;
  for (
    const deadline = world.clock.now() + HEALING_LIMIT_MS;
    world.clock.now() < deadline;
    await world.sleep(2000)
  ) {
    problems = await unhealed(namenode).catch((error) => [error.message]);
    if (problems.length === 0) break;
  }
  return problems;
}

async function unhealed(namenode) {
  const { result: inSafeMode } = await namenode.setSafeMode({ action: 'GET' });
  const { files } = await namenode.listOpenFiles({ afterFileId: 0, types: ['ALL_OPEN_FILES'] });
  const { underReplicated, corrupt, missing } = await namenode.getFsStats({});
  return [
    ...(inSafeMode ? ['safe mode is still on'] : []),
    ...files.map(({ path }) => `${path} is still open`),
    ...Object.entries({ underReplicated, corrupt, missing })
      .filter(([, count]) => count > 0)
      .map(([state, count]) => `${count} blocks are still ${state}`),
  ];
}

/** Every file is in exactly one place that its history allows, and holds all that its writer was promised. */
export async function checkFiles(fs, histories, { powerWasLost }) {
  const problems = [];
  for (const history of histories) {
    const { path, places, written } = history;
    const found = [];
    for (const place of [path, `${path}.moved`]) if (await fs.status(place)) found.push(place);
    if (found.length > 1 || !places.includes(found[0])) {
      problems.push(`${path} is at [${found}], but should be at one of [${places}]`);
    } else if (found.length === 1) {
      const promised = powerWasLost ? history.durableLength : history.visibleLength;
      const contents = await readWhole(fs, found[0]).catch((error) => error);
      if (contents instanceof Error) problems.push(`${path} cannot be read: ${contents.message}`);
      else if (!contents.equals(written.subarray(0, contents.length)))
        problems.push(`${path} has wrong bytes`);
      else if (contents.length < promised)
        problems.push(`${path} has ${contents.length} of ${promised} promised bytes`);
    }
  }
  return problems;
}
