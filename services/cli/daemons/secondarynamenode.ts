import { statusPage } from '../../common/http/status-page.ts';
import { startWebServer } from '../../common/http/web-server.ts';
import { withOwnNameService } from '../../hdfs/namenode/name-service.ts';
import { startSecondaryNameNode } from '../../hdfs/secondary/secondary.ts';
import { secondaryHttpAddress } from '../../hdfs/secondary/settings.ts';
import { daemonCommand } from './run-daemon.ts';

export const command = daemonCommand('secondarynamenode', async (context) => {
  const secondary = await startSecondaryNameNode(context);
  const { port } = withOwnNameService(context.conf).get(secondaryHttpAddress);
  const web = await startWebServer(
    context,
    port,
    statusPage(() => secondary.status()),
  );
  return { stop: () => web.close().then(() => secondary.stop()) };
});
