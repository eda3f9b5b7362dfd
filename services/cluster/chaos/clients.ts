/** Short-lived clients of the masters, which give up soon: the master may well be down or paused. */
import type { Configuration } from '../../common/config/configuration.ts';
import { connectTimeout, rpcTimeout } from '../../common/config/core-settings.ts';
import { illegalArgument } from '../../common/errors.ts';
import { FileSystems } from '../../common/fs/file-systems.ts';
import { systemPlatform } from '../../common/platform/system-platform.ts';
import { currentUser } from '../../common/user.ts';
import { openHdfs, type DistributedFileSystem } from '../../hdfs/client/distributed-file-system.ts';
import { nameNodePatience } from '../../hdfs/client/settings.ts';
import type { ClusterFramework } from '../../mapreduce/client/framework.ts';
import { connectToJobTracker } from '../../mapreduce/client/tracker-client.ts';
import { YarnFramework } from '../../mapreduce/client/yarn-framework.ts';
import { masterWait } from '../../mapreduce/hosts/settings.ts';
import { resourceManagerWait } from '../../yarn/settings.ts';
import { configuredFramework } from '../topology.ts';

const PATIENCE = '5000ms';
const IMPATIENT = Object.fromEntries(
  [rpcTimeout, connectTimeout, nameNodePatience, masterWait, resourceManagerWait].map(({ key }) => [
    key,
    PATIENCE,
  ]),
);

export function openHdfsClients(conf: Configuration): FileSystems {
  return new FileSystems(new Map([['hdfs', openHdfs]]), {
    conf,
    platform: systemPlatform,
    user: currentUser(),
  });
}

export interface HdfsLocation {
  readonly fs: DistributedFileSystem;
  readonly path: string;
  readonly fileSystems: FileSystems;
}

export async function withHdfs<T>(
  conf: Configuration,
  location: string,
  work: (found: HdfsLocation) => Promise<T>,
): Promise<T> {
  const fileSystems = openHdfsClients(conf.with(IMPATIENT));
  try {
    const { fs, path } = await fileSystems.resolve(location);
    return await work({ fs: fs as DistributedFileSystem, path, fileSystems });
  } finally {
    await fileSystems.close();
  }
}

export async function withJobs<T>(
  conf: Configuration,
  work: (jobs: ClusterFramework) => Promise<T>,
): Promise<T> {
  const framework = configuredFramework(conf);
  if (framework === 'none') throw illegalArgument('This cluster runs no jobs; --framework chooses what does');
  const fileSystems = openHdfsClients(conf.with(IMPATIENT));
  const jobs =
    framework === 'yarn' ? new YarnFramework(fileSystems) : connectToJobTracker(fileSystems.context);
  try {
    return await work(jobs);
  } finally {
    await jobs.close();
    await fileSystems.close();
  }
}
