import { join } from 'node:path';
import type { Configuration } from '../../common/config/configuration.ts';
import { isClusterDirectory, isInClusterContainer } from '../locations.ts';
import { HOME_KEY } from '../processes/background.ts';

/** In the directory of a cluster of processes. */
export const FAULTS_DIRECTORY = 'faults';

/** In a cluster of containers, a volume to which only the first master's shell may write. */
export const MOUNTED_FAULTS = '/faults';

/** `conf` is a daemon's own. One that was started by hand, or on a real machine, takes no faults. */
export function daemonFaultsDirectory(conf: Configuration): string | undefined {
  if (isInClusterContainer()) return MOUNTED_FAULTS;
  const home = conf.get(HOME_KEY);
  return home !== undefined && isClusterDirectory(home) ? join(home, FAULTS_DIRECTORY) : undefined;
}
