import type { Address } from '../common/address.ts';
import type { Configuration } from '../common/config/configuration.ts';
import { defaultFileSystem } from '../common/config/core-settings.ts';
import {
  addressSetting,
  choiceSetting,
  durationSetting,
  integerSetting,
  listSetting,
  sizeSetting,
  textSetting,
  type Setting,
} from '../common/config/setting.ts';
import { illegalArgument } from '../common/errors.ts';

const DEFAULT_RPC_PORT = 8020;

export const replication = integerSetting('dfs.replication', 2);
export const blockSize = sizeSetting('dfs.blocksize', '128m');
export const bytesPerChecksum = sizeSetting('dfs.bytes-per-checksum', 512);
export const writePacketSize = sizeSetting('dfs.client-write-packet-size', '64k');
export const trashInterval = durationSetting('fs.trash.interval', 1440, 'm');

/** A second superuser: whoever started a cluster whose NameNode runs under another name. */
export const clusterOwner = textSetting('tusker.cluster.owner');

export const nameNodeRpcAddress = addressSetting('dfs.namenode.rpc-address');
export const nameNodeHttpAddress = addressSetting('dfs.namenode.http-address', '127.0.0.1:9870');
export const nameServices = listSetting('dfs.nameservices', '');

/** `stock` gives every timing key Apache Hadoop's default, such as 630 s before a DataNode counts as dead. */
export const timingProfile = choiceSetting('tusker.timing', ['quick', 'stock'], 'quick');

/** A duration whose default depends on the timing profile. Call it with a configuration for milliseconds. */
export function timing(
  key: string,
  defaults: { readonly quick: string; readonly stock: string },
  bareUnit: Parameters<typeof durationSetting>[2],
): (conf: Configuration) => number {
  return (conf) => conf.get(durationSetting(key, defaults[conf.get(timingProfile)], bareUnit));
}

export const heartbeatInterval = timing('dfs.heartbeat.interval', { quick: '1s', stock: '3s' }, 's');

/** In a federation, `KEY.NAMESERVICE` stands in for `KEY`. */
export function forNameService<T>(
  conf: Configuration,
  setting: Setting<T>,
  nameService?: string,
): Setting<T> {
  const key = `${setting.key}.${nameService}`;
  return nameService !== undefined && conf.has(key) ? { ...setting, key } : setting;
}

export interface NameNodeLocation {
  /** Absent unless `dfs.nameservices` is set. */
  readonly nameService?: string;
  readonly rpc: Address;
}

/** Every NameNode of the cluster: one per name service, or else the one behind `fs.defaultFS`. */
export function nameNodeLocations(conf: Configuration): NameNodeLocation[] {
  const services = conf.get(nameServices);
  if (services.length === 0) return [{ rpc: conf.get(nameNodeRpcAddress) ?? defaultNameNode(conf) }];
  return services.map((nameService) => {
    const rpc = conf.get(forNameService(conf, nameNodeRpcAddress, nameService));
    if (rpc) return { nameService, rpc };
    throw illegalArgument(`Name service ${nameService} needs ${nameNodeRpcAddress.key}.${nameService}`);
  });
}

function defaultNameNode(conf: Configuration): Address {
  const uri = conf.get(defaultFileSystem);
  const [, host, port = DEFAULT_RPC_PORT] = /^(?:hdfs:\/\/)?([^/:]+)(?::(\d+))?\/?$/.exec(uri) ?? [];
  if (host) return { host, port: Number(port) };
  throw illegalArgument(
    `${defaultFileSystem.key} is ${uri}, which names no NameNode: set it to hdfs://HOST:PORT, or set ${nameNodeRpcAddress.key}`,
  );
}
