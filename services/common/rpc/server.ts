import type { Address } from '../address.ts';
import { listenForClients } from '../allowed-clients.ts';
import type { Configuration } from '../config/configuration.ts';
import { maxRpcRequestBytes } from '../config/core-settings.ts';
import type { Logger } from '../logging.ts';
import type { Listener } from '../platform/network.ts';
import type { Platform } from '../platform/platform.ts';
import type { Message } from '../protobuf/index.ts';
import type { TokenPassword } from './digest-md5.ts';
import type { Call, Handlers, Protocol } from './protocol.ts';
import { ServerConnection } from './server-connection.ts';
import {
  badFrame,
  MAX_REQUEST_ITEMS,
  MethodHeader,
  noSuchMethod,
  noSuchProtocol,
  versionMismatch,
} from './wire.ts';

export interface RpcServerOptions {
  readonly conf: Configuration;
  readonly platform: Platform;
  readonly log: Logger;
  /** Lets callers prove a token by DIGEST-MD5. Those who offer none arrive without a `tokenIdentifier`. */
  readonly tokenPassword?: TokenPassword;
}

interface Service {
  readonly protocol: Protocol;
  readonly handlers: Record<string, (request: unknown, call: Call) => unknown>;
}

export class RpcServer {
  private readonly services = new Map<string, Service>();
  private readonly listeners: Listener[] = [];

  constructor(private readonly options: RpcServerOptions) {}

  serve<P extends Protocol>(protocol: P, handlers: Handlers<P>): this {
    this.services.set(protocol.name, { protocol, handlers: handlers as Service['handlers'] });
    return this;
  }

  /** May be called for several ports. Port 0 takes any free one. */
  async listen(port: number): Promise<Address> {
    const { conf, platform, log, tokenPassword } = this.options;
    const settings = {
      log,
      tokenPassword,
      random: platform.random,
      maxFrameBytes: conf.get(maxRpcRequestBytes),
      invoke: this.invoke.bind(this),
    };
    const listener = await listenForClients(this.options, port, (connection) => {
      void new ServerConnection(connection, settings).run();
    });
    this.listeners.push(listener);
    return listener.address;
  }

  async close(): Promise<void> {
    await Promise.all(this.listeners.splice(0).map((listener) => listener.close()));
  }

  private async invoke([methodHeader, argument]: Uint8Array[], call: Call): Promise<Buffer> {
    if (!argument) throw badFrame('An RPC call needs a method header and an argument');
    const { method: name, protocol: protocolName, version } = MethodHeader.decode(methodHeader);
    const service = this.services.get(protocolName);
    if (!service) throw noSuchProtocol(`Unknown protocol: ${protocolName}`);
    const { protocol, handlers } = service;
    if (version !== protocol.version) {
      throw versionMismatch(
        `Protocol ${protocolName} version mismatch. (client = ${version}, server = ${protocol.version})`,
      );
    }
    if (!Object.hasOwn(protocol.methods, name)) {
      throw noSuchMethod(
        `Unknown method ${name} called on ${protocolName} protocol: Tusker does not support it`,
      );
    }
    const { request, response } = protocol.methods[name];
    const result = await handlers[name](request.decode(argument, MAX_REQUEST_ITEMS), call);
    return (response as Message<unknown, unknown>).encodeDelimited(result);
  }
}
