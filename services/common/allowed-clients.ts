import { BlockList, isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import { formatAddress } from './address.ts';
import type { Configuration } from './config/configuration.ts';
import { bindHost } from './config/core-settings.ts';
import { listSetting, type Setting } from './config/setting.ts';
import type { DaemonContext } from './daemon.ts';
import { illegalArgument } from './errors.ts';
import type { Connection, Listener } from './platform/network.ts';

/** Stands for the subnets of this machine's interfaces: in a container, the Compose network. */
const OWN_NETWORKS = 'own-networks';

const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIP(address) === 6 ? 'ipv6' : 'ipv4');
const ownInterfaces = (): { address: string; cidr: string | null }[] =>
  Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);

function parseSubnet(text: string): { address: string; prefix: number } {
  const [, address = '', digits] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
  const bits = familyOf(address) === 'ipv6' ? 128 : 32;
  const prefix = digits === undefined ? bits : Number(digits);
  if (isIP(address) && prefix <= bits) return { address, prefix };
  throw new Error(`"${text}" is not an IP address, a subnet such as 192.168.1.0/24, or ${OWN_NETWORKS}`);
}

const entries = listSetting('tusker.allowed.clients', '');

/** Who may connect to a daemon that listens beyond loopback, beside its own machine. */
export const allowedClients: Setting<{ address: string; prefix: number }[]> = {
  ...entries,
  parse: (text) =>
    entries
      .parse(text)
      .flatMap((entry) =>
        entry === OWN_NETWORKS ? ownInterfaces().flatMap(({ cidr }) => cidr ?? []) : entry,
      )
      .map(parseSubnet),
};

/** Gives the reason to refuse a caller's IP address. Throws if the ports would be open to a network unasked. */
export function clientGuard(conf: Configuration): (address: string) => string | undefined {
  const host = conf.get(bindHost);
  if (/^(localhost|::1|127(\.\d+){3})$/.test(host)) return () => undefined;
  const subnets = conf.get(allowedClients);
  if (subnets.length === 0) {
    throw illegalArgument(
      `${bindHost.key} is ${host}, and whoever reaches the ports can read the data and run programs. ` +
        `List the machines that may in ${allowedClients.key}, as in 192.168.1.0/24,192.168.2.7`,
    );
  }
  const allowed = new BlockList();
  allowed.addSubnet('127.0.0.0', 8);
  for (const { address } of ownInterfaces()) allowed.addAddress(address, familyOf(address));
  for (const { address, prefix } of subnets) allowed.addSubnet(address, prefix, familyOf(address));
  return (address) =>
    allowed.check(address, familyOf(address)) ? undefined : `${address} is not in ${allowedClients.key}`;
}

/** Listens where the configuration says, and drops a caller that it does not allow before reading a byte. */
export async function listenForClients(
  { conf, platform, log }: Pick<DaemonContext, 'conf' | 'platform' | 'log'>,
  port: number,
  accept: (connection: Connection) => void,
): Promise<Listener> {
  const refusalFor = clientGuard(conf);
  return platform.network.listen({ host: conf.get(bindHost), port }, (connection) => {
    const refusal = refusalFor(connection.remote.host);
    if (!refusal) return accept(connection);
    log.warn(`Refused a connection to ${formatAddress(connection.local)}: ${refusal}`);
    connection.stream.destroy();
  });
}
