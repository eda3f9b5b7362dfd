/** The RPC layer for programs of your own: a server in one call, and a proxy in another. */
import { parseAddress, type Address } from '../address.ts';
import { allowedClients } from '../allowed-clients.ts';
import { Configuration } from '../config/configuration.ts';
import { bindHost } from '../config/core-settings.ts';
import { systemPlatform } from '../platform/system-platform.ts';
import { currentUser } from '../user.ts';
import { RpcClient } from './client.ts';
import type { Handlers, Protocol, Proxy } from './protocol.ts';
import { RpcServer } from './server.ts';

export interface RunningService {
  readonly address: Address;
  stop(): Promise<void>;
}

export interface ServiceConnection<P extends Protocol> {
  readonly proxy: Proxy<P>;
  close(): void;
}

/** Serves `protocol` at `host:port`. Port 0 takes any free one. A host beyond loopback needs `clients`. */
export async function serveRpc<P extends Protocol>(
  protocol: P,
  handlers: Handlers<P>,
  at: string,
  { clients = [] }: { readonly clients?: readonly string[] } = {},
): Promise<RunningService> {
  const { host, port } = parseAddress(at);
  const conf = new Configuration().set(bindHost, host).set(allowedClients, clients.join());
  const server = new RpcServer({ conf, platform: systemPlatform, log: console }).serve(protocol, handlers);
  return { address: await server.listen(port), stop: () => server.close() };
}

/** Connects on the first call, and waits up to `waitMs` for a server that has not started yet. */
export function connectRpc<P extends Protocol>(
  protocol: P,
  at: string | Address,
  { waitMs = 0 } = {},
): ServiceConnection<P> {
  const client = new RpcClient({
    address: typeof at === 'string' ? parseAddress(at) : at,
    user: currentUser(),
    conf: new Configuration(),
    platform: systemPlatform,
    firstContactRetryForMs: waitMs,
  });
  return { proxy: client.proxy(protocol), close: () => client.close() };
}
