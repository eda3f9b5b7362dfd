import { isInClusterContainer } from '../../cluster/locations.ts';
import type { Daemon, DaemonContext } from '../../common/daemon.ts';
import { illegalArgument } from '../../common/errors.ts';
import { silentLogger } from '../../common/logging.ts';
import { ownNameNode, withOwnNameService } from '../../hdfs/namenode/name-service.ts';
import { startNameNode } from '../../hdfs/namenode/namenode.ts';
import { clusterId, nameDirectories, publishedRpcPort } from '../../hdfs/namenode/settings.ts';
import { format, importCheckpoint } from '../../hdfs/namenode/storage/format.ts';
import { NameStorage } from '../../hdfs/namenode/storage/name-storage.ts';
import { startNameNodeWeb } from '../../hdfs/webhdfs/servers.ts';
import type { Command } from '../command.ts';
import { applyGenericOptions } from '../generic-options.ts';
import { daemonCommand } from './run-daemon.ts';

type StorageContext = Pick<DaemonContext, 'conf' | 'platform' | 'log'>;

async function startWithWeb(context: DaemonContext): Promise<Daemon> {
  const { conf } = context;
  const namenode = await startNameNode(context);
  const ports = {
    rpcPort: namenode.address.port,
    publishedRpcPort: conf.get(publishedRpcPort),
    nameService: ownNameNode(conf).nameService,
  };
  const web = await startNameNodeWeb(context, ports, namenode.beans);
  return { stop: () => web.stop().then(() => namenode.stop()) };
}

async function withStorage(
  given: StorageContext,
  work: (context: StorageContext, storage: NameStorage) => Promise<unknown>,
): Promise<void> {
  const context = { ...given, conf: withOwnNameService(given.conf) };
  const storage = await new NameStorage(context.platform, context.conf.get(nameDirectories)).lock();
  await work(context, storage).finally(() => storage.unlock());
}

const formatCommand: Command = async (commandLine, { configuration, platform, stdout }) => {
  if (isInClusterContainer()) {
    stdout.write(
      'Compose formats the NameNode when it first starts. To erase the cluster, type on the host: docker compose down --volumes\n',
    );
    return 0;
  }
  const { conf, args } = await applyGenericOptions(await configuration(), commandLine);
  let force = false;
  for (let word = args.shift(); word !== undefined; word = args.shift()) {
    const option = word.toLowerCase();
    if (option === '-force') force = true;
    else if (option === '-clusterid' && args.length > 0) conf.set(clusterId, args.shift() ?? '');
    else if (option !== '-noninteractive') {
      throw illegalArgument(
        `Unexpected "${word}". Usage: hdfs namenode -format [-clusterid ID] [-force] [-nonInteractive]`,
      );
    }
  }
  const log = { ...silentLogger, info: (line: string) => void stdout.write(`${line}\n`) };
  await withStorage({ conf, platform, log }, (context, storage) => format(context, storage, { force }));
  return 0;
};

const importCommand = daemonCommand('namenode', async (context) => {
  await withStorage(context, importCheckpoint);
  return startWithWeb(context);
});

export const command: Command = (args, context) => {
  const without = (option: string): string[] => args.filter((word) => word !== option);
  if (args.includes('-format')) return formatCommand(without('-format'), context);
  if (args.includes('-importCheckpoint')) return importCommand(without('-importCheckpoint'), context);
  return daemonCommand('namenode', startWithWeb)(args, context);
};
