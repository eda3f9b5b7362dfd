import type { Configuration } from '../common/config/configuration.ts';
import { FileSystems, type FileSystemOpener } from '../common/fs/file-systems.ts';
import type { Platform } from '../common/platform/platform.ts';
import { systemPlatform } from '../common/platform/system-platform.ts';
import { currentUser } from '../common/user.ts';

const OPENERS = new Map<string, FileSystemOpener>([
  ['file', async (...args) => (await import('../common/fs/local-file-system.ts')).openLocal(...args)],
  ['hdfs', async (...args) => (await import('../hdfs/client/distributed-file-system.ts')).openHdfs(...args)],
  ['viewfs', async (...args) => (await import('../common/fs/view-file-system.ts')).openView(...args)],
]);

/** Every scheme that Tusker knows. Close the result when done. */
export function openFileSystems(
  conf: Configuration,
  platform: Platform = systemPlatform,
  user = currentUser(),
): FileSystems {
  return new FileSystems(OPENERS, { conf, platform, user });
}
