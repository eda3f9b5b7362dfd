import { setMaxListeners } from 'node:events';
import { formatAddress, type Address } from '../address.ts';
import type { Configuration } from '../config/configuration.ts';
import { connectTimeout, maxRpcResponseBytes, rpcTimeout } from '../config/core-settings.ts';
import { connectFailed, ioError, timedOut, toError } from '../errors.ts';
import { sleep } from '../platform/clock.ts';
import type { Platform } from '../platform/platform.ts';
import type { Message } from '../protobuf/index.ts';
import { ClientConnection, type Caller, type Outcome } from './client-connection.ts';
import type { CallOptions, Protocol, Proxy } from './protocol.ts';
import type { Token } from './token.ts';
import { MethodHeader } from './wire.ts';

export interface RpcClientOptions {
  readonly address: Address;
  readonly user: string;
  readonly conf: Configuration;
  readonly platform: Platform;
  readonly token?: Token;
  /** How long a call keeps reconnecting and resending once its connection fails. By default it does not. */
  readonly retryForMs?: number;
  /** Replaces `retryForMs` until the server has answered once, so that a stopped cluster is reported soon. */
  readonly firstContactRetryForMs?: number;
  /** Names the server in errors, as in "the NameNode". */
  readonly peerName?: string;
}

interface Request {
  readonly protocolName: string;
  readonly methodName: string;
  readonly callId: number;
  readonly messages: Buffer[];
}

const FIRST_RETRY_DELAY_MS = 20;
const LONGEST_RETRY_DELAY_MS = 250;

/**
 * Calls one server. A resent call keeps its id, so that the server's retry cache can make it act once.
 * An unreachable server is `connectFailed` and a silent one `timedOut`: the call may still have run.
 */
export class RpcClient {
  private readonly caller: Caller;
  private readonly defaultTimeoutMs: number;
  private readonly peer: string;
  private connection: ClientConnection | undefined;
  private nextCallId = 0;
  private hasBeenAnswered = false;
  private readonly closing = new AbortController();

  constructor(private readonly options: RpcClientOptions) {
    const { user, token, conf, platform, address, peerName = 'the server' } = options;
    const { random } = platform;
    this.caller = {
      user,
      token,
      random,
      clientId: random.bytes(16),
      maxFrameBytes: conf.get(maxRpcResponseBytes),
    };
    this.defaultTimeoutMs = conf.get(rpcTimeout) || Infinity;
    this.peer = `${peerName} at ${formatAddress(address)}`;
    setMaxListeners(0, this.closing.signal);
  }

  proxy<P extends Protocol>(protocol: P): Proxy<P> {
    const { name: protocolName, version } = protocol;
    const methods = Object.entries(protocol.methods).map(([methodName, { request, response }]) => {
      let methodHeader: Buffer | undefined;
      const call = async (argument: unknown, options: CallOptions = {}): Promise<unknown> => {
        methodHeader ??= MethodHeader.encodeDelimited({
          method: methodName,
          protocol: protocolName,
          version,
        });
        const messages = [methodHeader, (request as Message<unknown, unknown>).encodeDelimited(argument)];
        const callId = this.nextCallId++ & 0x7fffffff;
        return response.decode(await this.call({ protocolName, methodName, callId, messages }, options));
      };
      return [methodName, call];
    });
    return Object.fromEntries(methods) as Proxy<P>;
  }

  /** Calls that still wait are rejected. */
  close(): void {
    const reason = ioError(`The connection to ${this.peer} was closed`);
    this.closing.abort(reason);
    this.connection?.end({ refused: reason });
  }

  private async call(request: Request, options: CallOptions): Promise<Uint8Array> {
    const { platform, retryForMs = 0, firstContactRetryForMs = retryForMs } = this.options;
    let firstFailedAt: number | undefined;
    for (let retryCount = 0; ; retryCount++) {
      this.closing.signal.throwIfAborted();
      options.signal?.throwIfAborted();
      const outcome = await this.attempt(request, retryCount, options);
      if ('body' in outcome) return outcome.body;
      if ('refused' in outcome) throw outcome.refused;

      firstFailedAt ??= platform.clock.now();
      const patienceMs = this.hasBeenAnswered ? retryForMs : firstContactRetryForMs;
      if (platform.clock.now() - firstFailedAt >= patienceMs) throw this.unreachable(outcome.lost);
      const delayMs = Math.min(FIRST_RETRY_DELAY_MS * 2 ** retryCount, LONGEST_RETRY_DELAY_MS);
      await sleep(platform.clock, delayMs, this.closing.signal);
    }
  }

  private attempt(request: Request, retryCount: number, options: CallOptions): Promise<Outcome> {
    const { signal, timeoutMs = this.defaultTimeoutMs } = options;
    const connection = this.openConnection(request.protocolName);
    const repliesBefore = connection.repliesReceived;
    return new Promise((resolve) => {
      const settle = (outcome: Outcome): void => {
        deadline.cancel();
        signal?.removeEventListener('abort', abort);
        connection.forget(request.callId);
        this.hasBeenAnswered ||= connection.repliesReceived > 0;
        resolve(outcome);
      };
      const abort = (): void => settle({ refused: toError(signal?.reason) });
      const deadline = this.options.platform.clock.after(timeoutMs, () => {
        const error = timedOut(`No answer to ${request.methodName} from ${this.peer} within ${timeoutMs} ms`);
        settle({ refused: error });
        if (connection.repliesReceived === repliesBefore) connection.end({ lost: error });
      });
      signal?.addEventListener('abort', abort);
      connection.send(request.callId, retryCount, request.messages, settle);
      if (options.immediate) connection.flush();
    });
  }

  private openConnection(protocolName: string): ClientConnection {
    if (!this.connection?.isOpen) {
      const { address, conf, platform } = this.options;
      const connecting = platform.network.connect(address, conf.get(connectTimeout));
      this.connection = new ClientConnection(connecting, this.caller, protocolName);
    }
    return this.connection;
  }

  private unreachable(cause: Error): Error {
    const reason = cause.message.replace(/^Cannot connect to \S+: /, '');
    return connectFailed(`Cannot reach ${this.peer}: ${reason}. Is the cluster running?`, { cause });
  }
}
