import { startDaemonWeb } from '../../common/http/daemon-web.ts';
import { withOwnNameService } from '../../hdfs/namenode/name-service.ts';
import { startSecondaryNameNode } from '../../hdfs/secondary/secondary.ts';
import { secondaryHttpAddress } from '../../hdfs/secondary/settings.ts';
import { daemonCommand } from './run-daemon.ts';

export const command = daemonCommand('secondarynamenode', async (context) => {
  const secondary = await startSecondaryNameNode(context);
  const { port } = withOwnNameService(context.conf).get(secondaryHttpAddress);
  const web = await startDaemonWeb(context, port, { beans: secondary.beans });
  return { stop: () => web.close().then(() => secondary.stop()) };
});
