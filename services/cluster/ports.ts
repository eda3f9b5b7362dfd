import { formatAddress, parseAddress, type Address } from '../common/address.ts';
import type { Configuration } from '../common/config/configuration.ts';
import { bindFailed } from '../common/errors.ts';
import { systemNetwork } from '../common/platform/network.ts';
import { describeDaemon, type Role } from './roles.ts';
import type { Placement } from './topology.ts';

export interface Port {
  readonly name: string;
  /** Holds `host:port`, or a bare port if it ends in `.port`. */
  readonly key: string;
  readonly standard: number;
}

const port = (name: string, key: string, standard: number): Port => ({ name, key, standard });

export const PORTS: Record<Role, readonly Port[]> = {
  namenode: [port('rpc', 'dfs.namenode.rpc-address', 9000), port('web', 'dfs.namenode.http-address', 9870)],
  secondarynamenode: [port('web', 'dfs.namenode.secondary.http-address', 50090)],
  datanode: [
    port('data', 'dfs.datanode.address', 9866),
    port('ipc', 'dfs.datanode.ipc.address', 9867),
    port('web', 'dfs.datanode.http.address', 9864),
  ],
  jobtracker: [
    port('rpc', 'mapreduce.jobtracker.address', 9001),
    port('web', 'mapreduce.jobtracker.http.address', 50030),
  ],
  tasktracker: [port('web', 'mapreduce.tasktracker.http.address', 50060)],
  resourcemanager: [
    port('rpc', 'yarn.resourcemanager.address', 8032),
    port('scheduler', 'yarn.resourcemanager.scheduler.address', 8030),
    port('tracker', 'yarn.resourcemanager.resource-tracker.address', 8031),
    port('web', 'yarn.resourcemanager.webapp.address', 8088),
  ],
  nodemanager: [
    port('rpc', 'yarn.nodemanager.address', 8041),
    port('web', 'yarn.nodemanager.webapp.address', 8042),
    port('shuffle', 'mapreduce.shuffle.port', 13562),
  ],
  historyserver: [port('rpc', 'mapreduce.jobhistory.address', 10020)],
};

export const LOOPBACK = '127.0.0.1';

/** Each further daemon of a role has the standard ports plus this much. */
const PORT_STRIDE = 100;

/** The port on this machine for each port of each daemon, by `portId`. */
export type PortMap = Readonly<Record<string, number>>;

export function portId({ host, role }: Placement, { name }: Pick<Port, 'name'>): string {
  return `${host}/${role}/${name}`;
}

export function keyOf({ nameService }: Placement, { key }: Port): string {
  return nameService ? `${key}.${nameService}` : key;
}

export function portSetting(daemon: Placement, port: Port, address: Address): [key: string, value: string] {
  return [keyOf(daemon, port), port.key.endsWith('.port') ? String(address.port) : formatAddress(address)];
}

/** The port that a configuration gives to a daemon. */
export function configuredPort(conf: Configuration, daemon: Placement, port: Port): number {
  const text = conf.get(keyOf(daemon, port));
  if (text !== undefined) return port.key.endsWith('.port') ? Number(text) : parseAddress(text).port;
  const isFileSystem = daemon.role === 'namenode' && port.name === 'rpc';
  return Number((isFileSystem && /:(\d+)\/?$/.exec(conf.get('fs.defaultFS') ?? '')?.[1]) || port.standard);
}

export function standardPorts(daemons: readonly Placement[]): PortMap {
  const entries = daemons.flatMap((daemon) => {
    const offset = PORT_STRIDE * daemons.filter(({ role }) => role === daemon.role).indexOf(daemon);
    return PORTS[daemon.role].map((port) => [portId(daemon, port), port.standard + offset] as const);
  });
  return Object.fromEntries(entries);
}

export async function isPortFree(port: number): Promise<boolean> {
  try {
    await (await systemNetwork.listen({ host: LOOPBACK, port }, () => undefined)).close();
    return true;
  } catch (error) {
    if (bindFailed.is(error)) return false;
    throw error;
  }
}

export async function checkPortsFree(daemon: Placement, ports: readonly number[]): Promise<void> {
  for (const port of ports) {
    if (await isPortFree(port)) continue;
    throw bindFailed(
      `${describeDaemon(daemon)} needs port ${port}, which is already in use. Stop what uses it, or start with --ports random.`,
    );
  }
}
