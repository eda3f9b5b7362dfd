import { execFile } from 'node:child_process';
import type { Configuration } from '../../common/config/configuration.ts';
import type { DiskSpace } from '../../common/platform/disk.ts';
import { minFreeDiskMb } from '../settings.ts';
import { ExitStatus } from './container-spec.ts';
import type { Container } from './container.ts';

const MB = 2 ** 20;
/** Above the DataNode's reserve, so that HDFS stays writable on a shared disk. */
const USUAL_FLOOR_MB = 2048;
/** An application that holds less did not fill the disk, and stopping it would free nothing. */
const BLAMELESS_MB = 64;

export interface DiskUser {
  readonly directory: string;
  readonly containers: readonly Container[];
}

/** `du` fails when a file vanishes under it, and prints its total all the same. */
function megabytesIn(directory: string): Promise<number> {
  return new Promise((resolve) => {
    execFile('du', ['-sk', directory], (_error, stdout) => resolve((parseInt(stdout) || 0) / 1024));
  });
}

async function largest<T>(items: readonly T[], directoryOf: (item: T) => string): Promise<[T, number]> {
  const sizes = await Promise.all(items.map((item) => megabytesIn(directoryOf(item))));
  const most = Math.max(...sizes);
  return [items[sizes.indexOf(most)], most];
}

/** When the local disk is nearly full, stops whoever holds most of it, before every other task fails too. */
export async function stopDiskFiller(
  users: readonly DiskUser[],
  { capacity, available }: DiskSpace,
  conf: Configuration,
): Promise<void> {
  const floorMb = conf.get(minFreeDiskMb) ?? Math.min(USUAL_FLOOR_MB, Math.round(capacity / MB / 10));
  if (available / MB >= floorMb) return;
  const running = users.filter(({ containers }) => containers.length > 0);
  const [user, heldMb] = await largest(running, ({ directory }) => directory);
  if (heldMb < BLAMELESS_MB) return;
  // Spills and map output lie outside the work directories, where no one container owns them.
  const [container, ownMb] = await largest(user.containers, ({ workDirectory }) => workDirectory);
  const reason =
    `The worker's disk is nearly full, and this job holds ${Math.round(heldMb)} MB of it. ` +
    `${Math.round(available / MB)} MB are left, below the ${floorMb} of ${minFreeDiskMb.key}.`;
  for (const culprit of ownMb > heldMb / 2 ? [container] : user.containers) {
    void culprit.stop(ExitStatus.filledDisk, reason);
  }
}
