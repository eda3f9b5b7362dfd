import { startDaemonWeb } from '../../common/http/daemon-web.ts';
import { startResourceManager } from '../../yarn/resourcemanager/resource-manager.ts';
import { openStateStore } from '../../yarn/resourcemanager/state-store.ts';
import { resourceManagerWeb } from '../../yarn/resourcemanager/web.ts';
import { resourceManagerWebAddress } from '../../yarn/settings.ts';
import { daemonCommand } from './run-daemon.ts';

export const command = daemonCommand('resourcemanager', async (context) => {
  const manager = await startResourceManager(context, await openStateStore(context));
  const { port } = context.conf.get(resourceManagerWebAddress);
  const web = await startDaemonWeb(context, port, resourceManagerWeb(manager.reports));
  return {
    async stop() {
      await web.close();
      await manager.stop();
    },
  };
});
