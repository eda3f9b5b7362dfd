import { formatAddress, type Address } from '../../common/address.ts';
import { toError } from '../../common/errors.ts';
import { every, type Timer } from '../../common/platform/clock.ts';
import { trashInterval } from '../settings.ts';
import { NONE } from './namespace/slots.ts';
import type { Namesystem } from './namesystem.ts';
import type { Runtime } from './services/runtime.ts';
import { trashCheckpointInterval } from './settings.ts';

const LONGEST_CHECK_MS = 60_000;

/**
 * Once a period, turns each user's `.Trash/Current` into a checkpoint and deletes the checkpoints that have
 * expired. It acts as an ordinary client, so that the trash's rules are written once.
 */
export function startTrashEmptier({ fs, context }: Runtime, address: Address): Timer | undefined {
  const { conf, platform, log } = context;
  const { clock } = platform;
  const interval = conf.get(trashInterval);
  if (interval <= 0) return undefined;
  const period = Math.min(conf.get(trashCheckpointInterval) || interval, interval);
  const wallTimeAtZero = clock.wallTime() - clock.now();
  let isBusy = false;

  const expunge = async (homes: string[]): Promise<void> => {
    const { DistributedFileSystem } = await import('../client/distributed-file-system.ts');
    const { Trash } = await import('../../common/fs/trash.ts');
    const client = new DistributedFileSystem(formatAddress(address), {
      conf,
      platform,
      user: fs.access.superuser,
    });
    // A wall clock that has jumped ahead must not shorten anything's stay.
    const jump = Math.max(0, clock.wallTime() - clock.now() - wallTimeAtZero);
    for (const home of homes) {
      await new Trash(client, clock, home)
        .expunge(interval + jump)
        .catch((cause: unknown) => log.warn(`Cannot empty the trash of ${home}`, cause));
    }
    await client.close();
  };

  return every(clock, Math.min(period, LONGEST_CHECK_MS), () => {
    const homes =
      isBusy || fs.safeMode.isOn ? [] : homesWithTrashUntouchedSince(fs, clock.wallTime() - period);
    if (homes.length === 0) return;
    isBusy = true;
    expunge(homes).then(
      () => (isBusy = false),
      (cause: unknown) => context.halt(toError(cause)),
    );
  });
}

/** Going by the trash's own modification time keeps the schedule across restarts. */
function homesWithTrashUntouchedSince({ tree }: Namesystem, time: number): string[] {
  const users = tree.resolve('/user').inode;
  if (users === NONE || !tree.isDirectory(users)) return [];
  const isDue = (home: number): boolean => {
    const trash = tree.child(home, '.Trash');
    if (trash === NONE || !tree.isDirectory(trash)) return false;
    return tree.directory(trash).children.length > 0 && tree.inodes.modifiedAt[trash] <= time;
  };
  return tree
    .directory(users)
    .children.filter(isDue)
    .map((home) => tree.pathOf(home));
}
