import type { Address } from '../../common/address.ts';
import type { Configuration } from '../../common/config/configuration.ts';
import { errorKind, illegalArgument, messageOf } from '../../common/errors.ts';
import type { FileSystemContext } from '../../common/fs/file-systems.ts';
import { sleep } from '../../common/platform/clock.ts';
import { RpcClient } from '../../common/rpc/client.ts';
import type { CallOptions, Proxy } from '../../common/rpc/protocol.ts';
import { ClientProtocol } from '../protocol/client-protocol.ts';
import { notReplicatedYet, safeMode } from '../protocol/errors.ts';
import { nameNodeLocations, nameServices } from '../settings.ts';
import { firstContactPatience, nameNodePatience } from './settings.ts';

export type NameNodeProxy = Proxy<ClientProtocol>;

const DEFAULT_PORT = 8020;
const LONGEST_PAUSE_MS = 400;

const retriable = errorKind('org.apache.hadoop.ipc.RetriableException');

/** An authority is `host`, `host:port`, or the name of a name service. */
export function nameNodeAddress(authority: string, conf: Configuration): Address {
  if (conf.get(nameServices).includes(authority)) {
    const service = nameNodeLocations(conf).find(({ nameService }) => nameService === authority);
    if (service) return service.rpc;
  }
  const [, host, port = DEFAULT_PORT] = /^([^:]+|\[.+\])(?::(\d{1,5}))?$/.exec(authority) ?? [];
  if (!host || Number(port) > 65535)
    throw illegalArgument(`hdfs://${authority} does not name a host and port`);
  return { host: host.replace(/^\[|\]$/g, ''), port: Number(port) };
}

/** A connection that rides out a restart of the NameNode, and the safe mode that follows one. */
export class NameNodeConnection {
  readonly rpc: RpcClient;
  readonly proxy: NameNodeProxy;
  private readonly patienceMs: number;

  constructor(
    address: Address,
    private readonly context: FileSystemContext,
  ) {
    this.patienceMs = context.conf.get(nameNodePatience);
    this.rpc = new RpcClient({
      ...context,
      address,
      peerName: 'the NameNode',
      retryForMs: this.patienceMs,
      firstContactRetryForMs: context.isForJob ? this.patienceMs : context.conf.get(firstContactPatience),
    });
    const calls = Object.entries(this.rpc.proxy(ClientProtocol)).map(([name, call]) => [
      name,
      (request: never, options?: CallOptions) => this.persist<unknown>(() => call(request, options)),
    ]);
    this.proxy = Object.fromEntries(calls) as NameNodeProxy;
  }

  /** Repeats a call for as long as the NameNode's answer means "not yet". */
  async persist<T>(call: () => Promise<T>): Promise<T> {
    const { clock } = this.context.platform;
    const deadline = clock.now() + this.patienceMs;
    for (let pauseMs = 5; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
      try {
        return await call();
      } catch (error) {
        if (!willPass(error) || clock.now() >= deadline) throw error;
      }
      await sleep(clock, pauseMs);
    }
  }
}

/** Only the message tells the safe mode of a starting NameNode from one that a person turned on. */
function willPass(error: unknown): boolean {
  if (safeMode.is(error)) return messageOf(error).includes('turned off automatically');
  return notReplicatedYet.is(error) || retriable.is(error);
}
