import type { Beans } from '../../common/http/daemon-web.ts';
import { startDataNode, type DataNode } from '../../hdfs/datanode/datanode.ts';
import { httpAddress } from '../../hdfs/datanode/settings.ts';
import { startDataNodeWeb } from '../../hdfs/webhdfs/servers.ts';
import { openFileSystems } from '../file-systems.ts';
import { daemonCommand } from './run-daemon.ts';

export const command = daemonCommand('datanode', async (context) => {
  const { conf, platform } = context;
  // The web port comes first, because the node registers with it.
  const started: { node?: DataNode } = {};
  const beans = (): Beans => started.node?.beans() ?? {};
  const web = await startDataNodeWeb(
    context,
    conf.get(httpAddress).port,
    openFileSystems(conf, platform),
    beans,
  );
  const node = (started.node = await startDataNode(context, web.address.port));
  return { stop: async () => void (await Promise.all([web.close(), node.stop()])) };
});
