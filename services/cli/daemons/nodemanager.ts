import { delimiter, dirname, resolve } from 'node:path';
import { currentConfDirectory } from '../../cluster/locations.ts';
import type { Daemon, DaemonContext } from '../../common/daemon.ts';
import { startWebServer } from '../../common/http/web-server.ts';
import { packageFile } from '../../common/package-files.ts';
import { mapOutputRoot } from '../../mapreduce/hosts/task-command.ts';
import { shuffleListener, type ServedJob } from '../../mapreduce/shuffle/server.ts';
import { startNodeManager, type AuxiliaryService } from '../../yarn/nodemanager/node-manager.ts';
import { applicationOf, decodeToken } from '../../yarn/protocol/index.ts';
import { inheritedVariables, shufflePort } from '../../yarn/settings.ts';
import { openFileSystems } from '../file-systems.ts';
import { adviseOnJava, javaEnvironment } from '../java/installation.ts';
import { daemonCommand } from './run-daemon.ts';

async function startShuffleService(context: DaemonContext): Promise<AuxiliaryService & Daemon> {
  const jobs = new Map<string, ServedJob>();
  const listener = shuffleListener({ log: context.log, findJob: (id) => jobs.get(applicationOf(id)) });
  const server = await startWebServer(context, context.conf.get(shufflePort), listener);
  const metadata = Buffer.alloc(4);
  metadata.writeInt32BE(server.address.port);
  return {
    metadata,
    addApplication: (id, token, directory) =>
      void jobs.set(id, { key: decodeToken(token).password, outputRoot: mapOutputRoot(directory) }),
    removeApplication: (id) => void jobs.delete(id),
    stop: () => server.close(),
  };
}

export const command = daemonCommand('nodemanager', async (context) => {
  const { conf, platform } = context;
  const inherited = Object.fromEntries(conf.get(inheritedVariables).map((name) => [name, process.env[name]]));
  const environment = {
    ...inherited,
    ...javaEnvironment(),
    HADOOP_CONF_DIR: resolve(currentConfDirectory()),
    TUSKER_HOME: packageFile(),
    PATH: withOwnNode(inherited.PATH),
  };
  const fileSystems = openFileSystems(conf, platform);
  const shuffle = await startShuffleService(context);
  const services = new Map([['mapreduce_shuffle', shuffle]]);
  const manager = await startNodeManager(context, {
    fileSystems,
    services,
    environment,
    advise: adviseOnJava,
  });
  return {
    async stop() {
      await manager.stop();
      await shuffle.stop();
      await fileSystems.close();
    },
  };
});

/** Last, since Node's directory may also hold the JavaScript package manager that is called `yarn`. */
function withOwnNode(path = '/usr/bin:/bin'): string {
  return path + delimiter + dirname(process.execPath);
}
