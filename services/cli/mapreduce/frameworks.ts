import type { FileSystems } from '../../common/fs/file-systems.ts';
import type { ClusterFramework } from '../../mapreduce/client/framework.ts';

export async function connectToCluster(
  name: 'classic' | 'yarn',
  fileSystems: FileSystems,
): Promise<ClusterFramework> {
  if (name === 'yarn') throw new Error('MapReduce on YARN is not built yet');
  return (await import('../../mapreduce/client/tracker-client.ts')).connectToJobTracker(fileSystems.context);
}
