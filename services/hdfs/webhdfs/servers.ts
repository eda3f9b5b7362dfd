import { integerSetting } from '../../common/config/setting.ts';
import type { Daemon, DaemonContext } from '../../common/daemon.ts';
import { messageOf } from '../../common/errors.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { startDaemonWeb, type ReadBeans } from '../../common/http/daemon-web.ts';
import { lazyHandler } from '../../common/http/web-server.ts';
import type { Listener } from '../../common/platform/network.ts';
import { forNameService, nameNodeHttpAddress } from '../settings.ts';

/** Callers who arrive here are outside the cluster's network, and are redirected to published addresses. */
export const publishedHttpPort = integerSetting('tusker.namenode.published.http-port');

/** Where Hadoop 1 and 2 had the NameNode's pages, and where handouts still look. */
const HADOOP_2_HTTP_PORT = 50070;

export interface NameNodePorts {
  readonly rpcPort: number;
  readonly publishedRpcPort?: number;
  readonly nameService?: string;
}

export async function startNameNodeWeb(
  context: DaemonContext,
  ports: NameNodePorts,
  beans: ReadBeans,
): Promise<Daemon> {
  const { conf, log } = context;
  const { rpcPort, publishedRpcPort, nameService } = ports;
  const listeners: Listener[] = [];
  const serve = async (httpPort: number, throughRpcPort: number): Promise<void> => {
    const webhdfs = lazyHandler(async () =>
      (await import('./namenode-app.ts')).nameNodeApp(context, throughRpcPort, nameService),
    );
    listeners.push(await startDaemonWeb(context, httpPort, { routes: { webhdfs }, beans }));
  };

  const address = forNameService(conf, nameNodeHttpAddress, nameService);
  await serve(conf.get(address).port, rpcPort);
  if (!conf.has(address))
    await serve(HADOOP_2_HTTP_PORT, rpcPort).catch((error) => log.warn(messageOf(error)));
  const published = conf.get(publishedHttpPort);
  if (published !== undefined) await serve(published, publishedRpcPort ?? rpcPort);
  return { stop: async () => void (await Promise.all(listeners.map((listener) => listener.close()))) };
}

export function startDataNodeWeb(
  context: DaemonContext,
  port: number,
  fileSystems: FileSystems,
  beans: ReadBeans,
): Promise<Listener> {
  const webhdfs = lazyHandler(async () =>
    (await import('./datanode-app.ts')).dataNodeApp(context, fileSystems),
  );
  return startDaemonWeb(context, port, { routes: { webhdfs }, beans });
}
