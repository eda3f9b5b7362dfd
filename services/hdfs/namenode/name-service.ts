import type { Configuration } from '../../common/config/configuration.ts';
import { nodeAddress, nodeName } from '../../common/config/core-settings.ts';
import { illegalArgument } from '../../common/errors.ts';
import { nameNodeLocations, type NameNodeLocation } from '../settings.ts';
import { nameServiceId } from './settings.ts';

/** Which of the cluster's NameNodes this daemon is, or serves. */
export function ownNameNode(conf: Configuration): NameNodeLocation {
  const locations = nameNodeLocations(conf);
  const wanted = conf.get(nameServiceId);
  const hosts = [conf.get(nodeName), conf.get(nodeAddress)];
  const matches = locations.filter(({ nameService, rpc }) =>
    wanted === undefined ? hosts.includes(rpc.host) : nameService === wanted,
  );
  if (locations.length === 1) return locations[0];
  if (matches.length === 1) return matches[0];
  const choices = locations.map(({ nameService }) => nameService).join(', ');
  throw illegalArgument(
    `Set ${nameServiceId.key} to the name service that this daemon belongs to: one of ${choices}`,
  );
}

/** Lets each `KEY.NAMESERVICE` of this daemon's own name service stand in for `KEY`. */
export function withOwnNameService(conf: Configuration): Configuration {
  const { nameService } = ownNameNode(conf);
  if (nameService === undefined) return conf;
  const suffix = `.${nameService}`;
  const own = conf.entries().filter(([key]) => key.startsWith('dfs.') && key.endsWith(suffix));
  return conf.with(Object.fromEntries(own.map(([key, value]) => [key.slice(0, -suffix.length), value])));
}
