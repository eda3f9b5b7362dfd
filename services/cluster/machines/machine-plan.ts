import { lookup } from 'node:dns/promises';
import { networkInterfaces } from 'node:os';
import { allowedClients, clientGuard } from '../../common/allowed-clients.ts';
import type { Configuration } from '../../common/config/configuration.ts';
import { bindHost } from '../../common/config/core-settings.ts';
import { illegalArgument } from '../../common/errors.ts';
import { nameNodeLocations } from '../../hdfs/settings.ts';
import { jobTrackerAddress } from '../../mapreduce/hosts/settings.ts';
import { resourceManagerAddress } from '../../yarn/settings.ts';
import { checkHostName, readHosts } from '../host-lists.ts';
import { LOOPBACK } from '../ports.ts';
import type { Role } from '../roles.ts';
import type { Placement } from '../topology.ts';

/** As in Hadoop: the site files place the masters, `masters` the SecondaryNameNodes, and `slaves` the workers. */
export function placeOnMachines(role: Role, conf: Configuration, confDirectory: string): Placement[] {
  const on = (hosts: readonly string[]): Placement[] =>
    hosts.map((host) => ({ role, host: checkHostName(host, `The address of the ${role}`) }));
  switch (role) {
    case 'namenode':
      return nameNodeLocations(conf).map(({ rpc, nameService }) => ({ ...on([rpc.host])[0], nameService }));
    case 'secondarynamenode':
      return on(readHosts(confDirectory).masters);
    case 'jobtracker':
      return on([conf.get(jobTrackerAddress).host]);
    case 'resourcemanager':
    case 'historyserver':
      return on([conf.get(resourceManagerAddress).host]);
    default:
      return on(readHosts(confDirectory).workers);
  }
}

async function addressOf(host: string): Promise<string> {
  try {
    return (await lookup(host, { family: 4 })).address;
  } catch (cause) {
    throw illegalArgument(`Cannot find the address of ${host}: add it to /etc/hosts on every machine`, {
      cause,
    });
  }
}

export async function isThisMachine(host: string): Promise<boolean> {
  const address = await addressOf(host);
  const own = Object.values(networkInterfaces()).flat();
  return address.startsWith('127.') || own.some((each) => each?.address === address);
}

/** Hadoop trusts every caller, so opening its ports to a network has to be asked for. */
export async function checkReachable(host: string, conf: Configuration): Promise<void> {
  const address = await addressOf(host);
  if (conf.get(bindHost) !== LOOPBACK) return void clientGuard(conf);
  if (address === LOOPBACK) return;
  throw illegalArgument(
    `${host} is ${address}, but daemons listen on ${LOOPBACK} only. On a network that you trust, set ${bindHost.key} to 0.0.0.0 in core-site.xml, and list in ${allowedClients.key} the machines that may read the data and run programs.`,
  );
}
