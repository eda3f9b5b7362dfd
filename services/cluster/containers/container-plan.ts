import { illegalArgument } from '../../common/errors.ts';
import { MOUNTED_FAULTS } from '../chaos/faults-directory.ts';
import { asDefinitions } from '../driver.ts';
import { shortName } from '../log-files.ts';
import { masterSettings, type Settings } from '../master-settings.ts';
import { LOOPBACK, portId, PORTS, type Port } from '../ports.ts';
import { ROLES, type Role } from '../roles.ts';
import { placeDaemons, type Placement, type Topology } from '../topology.ts';

/** Where a container finds the user's site files and host lists. */
export const MOUNTED_CONF = '/conf';

const LOG_DIRECTORY = '/opt/hadoop/logs';
const FAULTS_VOLUME = `faults:${MOUNTED_FAULTS}`;

/** Callers of these extra NameNode ports are outside the network, and get the DataNodes' published addresses. */
const OUTSIDE_PORTS: Readonly<Record<string, number>> = { rpc: 9002, web: 9872 };

export const STORAGE: Partial<Record<Role, string>> = {
  namenode: '/data/dfs/name',
  secondarynamenode: '/data/dfs/namesecondary',
  datanode: '/data/dfs/data',
  jobtracker: '/data/mapred',
  tasktracker: '/data/mapred',
  resourcemanager: '/data/yarn',
  nodemanager: '/data/yarn',
};

/** Pinned, since data that a site file sent elsewhere would vanish with its container. */
const CONTAINER_SETTINGS: Settings = {
  'tusker.bind.host': '0.0.0.0',
  // Docker Desktop forwards published ports from the second of these.
  'tusker.allowed.clients': 'own-networks,192.168.65.0/24',
  'tusker.node.address': '${host.name}',
  'hadoop.tmp.dir': '/data',
  'dfs.namenode.name.dir': '/data/dfs/name',
  'dfs.namenode.checkpoint.dir': '/data/dfs/namesecondary',
  'dfs.datanode.data.dir': '/data/dfs/data',
};

/** These run tasks. As another user, they cannot reach their neighbours' files through the shared /proc. */
const USERS: Partial<Record<Role, string>> = { tasktracker: 'yarn', nodemanager: 'yarn' };

/** Ports that only daemons dial. */
const UNPUBLISHED = ['scheduler', 'tracker', 'shuffle'];

export interface Publication {
  readonly daemon: Placement;
  readonly name: string;
  readonly containerPort: number;
}

export interface DaemonContainer {
  readonly name: string;
  readonly daemon: Placement;
  readonly command: readonly string[];
  /** The image's own, if absent. */
  readonly user?: string;
  /** As `VOLUME:PATH`. */
  readonly volumes: readonly string[];
}

/** A host's container owns its name, ports and process table; its daemons' containers join it. */
export interface HostContainer {
  readonly name: string;
  readonly host: string;
  readonly publications: readonly Publication[];
  readonly volumes: readonly string[];
  readonly daemons: readonly DaemonContainer[];
}

/** The port on the Docker host for a `portId`; in a Compose file, an expression. */
export type PublishedPort = (id: string) => string;

const containerName = (host: string): string => shortName(host).toLowerCase();

export function serviceName({ host, role }: Placement): string {
  return `${containerName(host)}-${role}`;
}

export function planContainers(topology: Topology, publishedPort: PublishedPort): HostContainer[] {
  const placements = placeDaemons(topology);
  const hosts = [...new Set(placements.map(({ host }) => host))];
  checkNames(hosts);
  return hosts.map((host) => {
    const name = containerName(host);
    const logs = `${name}-logs:${LOG_DIRECTORY}`;
    const daemons = placements.filter((daemon) => daemon.host === host);
    const storageOf = ({ role }: Placement): string[] =>
      STORAGE[role] ? [`${name}-${role}:${STORAGE[role]}`] : [];
    const hdfsStorage = daemons.filter(({ role }) => ROLES[role].program === 'hdfs').flatMap(storageOf);
    return {
      name,
      host,
      publications: daemons.flatMap((daemon) =>
        PORTS[daemon.role]
          .filter((port) => !UNPUBLISHED.includes(port.name))
          .map((port) => ({ daemon, name: port.name, containerPort: containerPortOf(daemon, port) })),
      ),
      // Labs look at blocks, images and edits from the host's shell.
      volumes: [
        logs,
        ...hdfsStorage.map((volume) => `${volume}:ro`),
        ...(host === hosts[0] ? [FAULTS_VOLUME] : []),
      ],
      daemons: daemons.map((daemon) => ({
        name: serviceName(daemon),
        daemon,
        user: USERS[daemon.role],
        command: [
          ROLES[daemon.role].program,
          daemon.role,
          ...asDefinitions(settingsOf(daemon, publishedPort)),
        ],
        volumes: [logs, ...storageOf(daemon), `${FAULTS_VOLUME}:ro`],
      })),
    };
  });
}

/** The value of `SETTINGS_VARIABLE`. */
export function containerSettings(topology: Topology, own: Settings = {}): string {
  const masters = masterSettings(topology, ({ host }, { standard }) => ({ host, port: standard }));
  const lines = Object.entries({ ...own, ...masters, ...CONTAINER_SETTINGS }).map(
    ([key, value]) => `${key}=${value}`,
  );
  const broken = lines.find((line) => line.includes('\n'));
  if (broken)
    throw illegalArgument(`A container cannot take a setting with a line break: ${broken.split('=')[0]}`);
  return `${lines.join('\n')}\n`;
}

function containerPortOf({ role }: Placement, port: Port): number {
  return role === 'namenode' ? OUTSIDE_PORTS[port.name] : port.standard;
}

function settingsOf(daemon: Placement, publishedPort: PublishedPort): Settings {
  const published = (name: string): string => publishedPort(portId(daemon, { name }));
  const own: Record<string, string> = daemon.nameService ? { 'dfs.nameservice.id': daemon.nameService } : {};
  if (daemon.role === 'namenode') {
    return {
      ...own,
      'tusker.namenode.published.rpc-port': String(OUTSIDE_PORTS.rpc),
      'tusker.namenode.published.http-port': String(OUTSIDE_PORTS.web),
    };
  }
  // A NodeManager would take any free port, and not the one that is published and watched.
  if (daemon.role === 'nodemanager') {
    const [rpc] = PORTS.nodemanager;
    return { [rpc.key]: `0.0.0.0:${rpc.standard}` };
  }
  if (daemon.role !== 'datanode') return own;
  return {
    'tusker.published.host': LOOPBACK,
    'tusker.published.datanode.port': published('data'),
    'tusker.published.datanode.ipc.port': published('ipc'),
    'tusker.published.datanode.http.port': published('web'),
  };
}

function checkNames(hosts: readonly string[]): void {
  const seen = new Map<string, string>();
  for (const host of hosts) {
    const name = containerName(host);
    if (name === 'localhost' || /^[\d.]+$/.test(name)) {
      throw illegalArgument(`A container cannot be named ${host}: list names such as user1.storm`);
    }
    if (seen.has(name))
      throw illegalArgument(`${seen.get(name)} and ${host} would both be the container "${name}"`);
    seen.set(name, host);
  }
}
