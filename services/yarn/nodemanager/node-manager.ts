import { resolve } from 'node:path';
import { formatAddress } from '../../common/address.ts';
import { nodeAddress, nodeName } from '../../common/config/core-settings.ts';
import type { Daemon, DaemonContext } from '../../common/daemon.ts';
import { illegalArgument, messageOf } from '../../common/errors.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { startDaemonWeb } from '../../common/http/daemon-web.ts';
import { withDeadline } from '../../common/platform/clock.ts';
import { randomUuid } from '../../common/platform/random.ts';
import { RpcServer } from '../../common/rpc/server.ts';
import { Teardown } from '../../common/teardown.ts';
import { ContainerRuntime } from '../containers/index.ts';
import { ContainerManagementProtocol } from '../protocol/index.ts';
import {
  localDirectories,
  logDirectories,
  nodeCapacity,
  nodeManagerAddress,
  nodeManagerWebAddress,
} from '../settings.ts';
import { nodeManagerBeans } from './beans.ts';
import { ContainerManager, type ContainerManagerOptions } from './container-manager.ts';
import { LogKeeper } from './log-keeper.ts';
import { logServer } from './log-server.ts';
import { TrackerLink } from './tracker-link.ts';

export type { AuxiliaryService } from './container-manager.ts';

const LOG_UPLOAD_GRACE_MS = 2000;

export interface NodeManagerParts extends Pick<
  ContainerManagerOptions,
  'services' | 'environment' | 'advise'
> {
  readonly fileSystems: FileSystems;
}

export async function startNodeManager(
  context: DaemonContext,
  { fileSystems, ...parts }: NodeManagerParts,
): Promise<Daemon> {
  const { conf, platform, log } = context;
  const [localDirectory, logDirectory] = [localDirectories, logDirectories].map((setting) => {
    const [first] = conf.get(setting);
    if (!first) throw illegalArgument(`${setting.key} names no directory`);
    return resolve(first);
  });
  const name = conf.get(nodeName);
  const reachableAt = (port: number): string => formatAddress({ host: conf.get(nodeAddress), port });

  return Teardown.guard(async (teardown) => {
    const logs = new LogKeeper(logDirectory, fileSystems, log);
    const runtime = await ContainerRuntime.start({ localDirectory, logDirectory, fileSystems, log });
    teardown.add(async () => {
      await runtime.stop();
      const late = (): Error => new Error('Some logs stay on this node until its next start');
      await withDeadline(platform.clock, LOG_UPLOAD_GRACE_MS, logs.idle(), late).catch((error) =>
        log.warn(messageOf(error)),
      );
    });
    await logs.recover();
    const serveLogs = logServer(logs, name);
    const web = await startDaemonWeb(context, conf.get(nodeManagerWebAddress).port, {
      routes: { logs: serveLogs, node: serveLogs },
      beans: () => nodeManagerBeans(containers.heartbeat()),
    });
    const server = new RpcServer(context);
    teardown.add(() => Promise.all([web.close(), server.close()]));
    const node = {
      id: reachableAt((await server.listen(conf.get(nodeManagerAddress).port)).port),
      name,
      httpAddress: reachableAt(web.address.port),
      capacity: nodeCapacity(conf),
      storageId: `${name}:${localDirectory}`,
      runId: randomUuid(platform.random),
    };
    const containers: ContainerManager = new ContainerManager({
      ...parts,
      node,
      runtime,
      logs,
      log,
      onChange: () => link.reportNow(),
    });
    server.serve(ContainerManagementProtocol, containers.handlers());
    const link: TrackerLink = new TrackerLink(context, containers);
    teardown.add(() => link.leave());
    return { stop: () => teardown.run() };
  });
}
