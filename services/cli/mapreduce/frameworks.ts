import type { FileSystems } from '../../common/fs/file-systems.ts';
import type { ClusterFramework } from '../../mapreduce/client/framework.ts';

export async function connectToCluster(
  name: 'classic' | 'yarn',
  fileSystems: FileSystems,
): Promise<ClusterFramework> {
  if (name === 'yarn') {
    const { YarnFramework } = await import('../../mapreduce/client/yarn-framework.ts');
    return new YarnFramework(fileSystems);
  }
  return (await import('../../mapreduce/client/tracker-client.ts')).connectToJobTracker(fileSystems.context);
}
