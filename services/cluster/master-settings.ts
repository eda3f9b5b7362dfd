import { formatAddress, type Address } from '../common/address.ts';
import { PORTS, portSetting, type Port } from './ports.ts';
import { isWorkerRole, placeDaemons, type Placement, type Topology } from './topology.ts';

export type Settings = Readonly<Record<string, string>>;

/** What every daemon and client must know to find the masters, given where `locate` says that each port is. */
export function masterSettings(
  topology: Topology,
  locate: (daemon: Placement, port: Port) => Address,
): Settings {
  const masters = placeDaemons(topology).filter(({ role }) => !isWorkerRole(role));
  const nameNodes = masters.filter(({ role }) => role === 'namenode');
  const [rpc, web] = PORTS.namenode;
  const settings: Record<string, string> = {
    'fs.defaultFS': `hdfs://${formatAddress(locate(nameNodes[0], rpc))}`,
    'mapreduce.framework.name': topology.framework === 'none' ? 'local' : topology.framework,
    ...Object.fromEntries(
      masters.flatMap((daemon) =>
        PORTS[daemon.role].map((port) => portSetting(daemon, port, locate(daemon, port))),
      ),
    ),
  };
  if (nameNodes.length > 1) {
    settings['dfs.nameservices'] = nameNodes.map(({ nameService }) => nameService).join();
  } else {
    // Left unset, the first follows fs.defaultFS, and the second means both 9870 and Hadoop 1's 50070.
    delete settings[rpc.key];
    if (locate(nameNodes[0], web).port === web.standard) delete settings[web.key];
  }
  return settings;
}
