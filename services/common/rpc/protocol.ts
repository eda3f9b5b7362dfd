import type { Address } from '../address.ts';
import type { InputOf, Message, ValueOf } from '../protobuf/index.ts';

type AnyMessage = Message<unknown, never>;

export interface Method<Request extends AnyMessage = AnyMessage, Response extends AnyMessage = AnyMessage> {
  readonly request: Request;
  readonly response: Response;
}

export interface Protocol<Methods extends Record<string, Method> = Record<string, Method>> {
  readonly name: string;
  readonly version: number;
  readonly methods: Methods;
}

export function method<Request extends AnyMessage, Response extends AnyMessage>(
  request: Request,
  response: Response,
): Method<Request, Response> {
  return { request, response };
}

export function defineProtocol<Methods extends Record<string, Method>>(
  name: string,
  version: number,
  methods: Methods,
): Protocol<Methods> {
  return { name, version, methods };
}

/** Who is calling. A retry repeats both `clientId` and `callId`. */
export interface Call {
  readonly user: string;
  /** In hex; empty when the client sent none. */
  readonly clientId: string;
  readonly callId: number;
  readonly remote: Address;
  /** The address at which the caller reached this server. */
  readonly local: Address;
  /** The identifier of the token that the caller proved it holds, on a server that asks for one. */
  readonly tokenIdentifier?: Buffer;
  /** Aborts when the connection closes, so that a long poll can end. */
  readonly signal: AbortSignal;
}

export interface CallOptions {
  readonly signal?: AbortSignal;
  /** Replaces the client's own limit, as a long poll needs. */
  readonly timeoutMs?: number;
  /** Leaves now and not with the turn's other calls, for a caller that is about to hold the thread. */
  readonly immediate?: boolean;
}

/** The server's side of a protocol. A thrown `HadoopError` reaches the caller under its class name. */
export type Handlers<P extends Protocol> = {
  readonly [Name in keyof P['methods']]: (
    request: ValueOf<P['methods'][Name]['request']>,
    call: Call,
  ) => InputOf<P['methods'][Name]['response']> | Promise<InputOf<P['methods'][Name]['response']>>;
};

/** The client's side of a protocol. */
export type Proxy<P extends Protocol> = {
  readonly [Name in keyof P['methods']]: (
    request: InputOf<P['methods'][Name]['request']>,
    options?: CallOptions,
  ) => Promise<ValueOf<P['methods'][Name]['response']>>;
};
