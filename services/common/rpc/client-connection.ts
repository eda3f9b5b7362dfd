import { accessDenied, HadoopError, toError } from '../errors.ts';
import { ByteReader } from '../io/byte-reader.ts';
import { writeBatched } from '../io/write-batched.ts';
import type { Connection } from '../platform/network.ts';
import type { Random } from '../platform/random.ts';
import type { InputOf } from '../protobuf/index.ts';
import { answerChallenge, DIGEST_MD5 } from './digest-md5.ts';
import type { Token } from './token.ts';
import {
  AuthByte,
  CallId,
  ConnectionContext,
  frame,
  preamble,
  readFrame,
  RequestHeader,
  ResponseHeader,
  SaslMessage,
} from './wire.ts';

export interface Caller {
  readonly user: string;
  readonly token: Token | undefined;
  readonly clientId: Buffer;
  readonly random: Random;
  readonly maxFrameBytes: number;
}

/** `lost` means that the connection broke, so the call may or may not have run. */
export type Outcome = { readonly body: Uint8Array } | { readonly refused: Error } | { readonly lost: Error };

interface Reply {
  readonly header: ResponseHeader;
  readonly body: Uint8Array | undefined;
}

/** One connection to an RPC server, on which calls overlap. It is never reopened. */
export class ClientConnection {
  /** Tells a slow call from a dead link. */
  repliesReceived = 0;
  private readonly waiting = new Map<number, (outcome: Outcome) => void>();
  private ending: Outcome | undefined;
  private connection: Connection | undefined;
  /** Calls made before the handshake ends. */
  private backlog: Buffer[] | undefined = [];

  /** `protocolName` is only announced: each call names its own protocol. */
  constructor(
    connecting: Promise<Connection>,
    private readonly caller: Caller,
    protocolName: string,
  ) {
    connecting
      .then((connection) => this.run(connection, protocolName))
      .catch((error: unknown) => this.end({ lost: toError(error) }));
  }

  get isOpen(): boolean {
    return this.ending === undefined;
  }

  send(callId: number, retryCount: number, messages: Buffer[], settle: (outcome: Outcome) => void): void {
    this.waiting.set(callId, settle);
    const call = frame(this.header(callId, retryCount), ...messages);
    if (this.backlog) this.backlog.push(call);
    else this.write(call);
  }

  flush(): void {
    this.connection?.stream.uncork();
  }

  forget(callId: number): void {
    this.waiting.delete(callId);
  }

  /** Settles every waiting call with `outcome`. */
  end(outcome: Outcome): void {
    this.ending ??= outcome;
    this.connection?.stream.destroy();
    const settlers = [...this.waiting.values()];
    this.waiting.clear();
    for (const settle of settlers) settle(this.ending);
  }

  private async run(connection: Connection, protocol: string): Promise<void> {
    this.connection = connection;
    if (this.ending) return this.end(this.ending);
    // The deadline of a waiting call keeps the process alive; an idle connection must not.
    connection.holdProcess(false);
    const reader = new ByteReader(connection.stream);
    const { user, token } = this.caller;
    this.write(preamble(token ? AuthByte.sasl : AuthByte.none));
    const provedToken = token !== undefined && (await this.proveToken(reader, token));
    const context = ConnectionContext.encodeDelimited({
      protocol,
      user: provedToken ? undefined : { name: user },
    });
    this.write(frame(this.header(CallId.context, -1), context));
    for (const call of this.backlog ?? []) this.write(call);
    this.backlog = undefined;

    for (;;) {
      const { header, body } = await this.readReply(reader);
      const settle = this.waiting.get(header.callId);
      this.waiting.delete(header.callId);
      settle?.(body ? { body } : { refused: errorOf(header) });
    }
  }

  /** False when the server does not ask for tokens. */
  private async proveToken(reader: ByteReader, token: Token): Promise<boolean> {
    const exchange = async (step: InputOf<typeof SaslMessage>): Promise<SaslMessage> => {
      this.write(frame(this.header(CallId.sasl, -1), SaslMessage.encodeDelimited(step)));
      const { header, body } = await this.readReply(reader);
      return body ? SaslMessage.decode(body) : this.refuse(errorOf(header));
    };
    const { state, offers } = await exchange({ state: 'negotiate' });
    if (state === 'success') return false;
    const offer = offers.find(({ mechanism }) => mechanism === DIGEST_MD5);
    if (!offer?.challenge) return this.refuse(accessDenied('The server does not accept tokens'));
    const { answer, expectedServerProof } = answerChallenge(offer.challenge, token, this.caller.random);
    const verdict = await exchange({
      state: 'initiate',
      token: answer,
      offers: [{ ...offer, challenge: undefined }],
    });
    if (!verdict.token?.equals(expectedServerProof)) {
      return this.refuse(accessDenied('The server could not prove that it issued the token'));
    }
    return true;
  }

  private async readReply(reader: ByteReader): Promise<Reply> {
    const [encodedHeader, body] = await readFrame(reader, this.caller.maxFrameBytes);
    const header = ResponseHeader.decode(encodedHeader);
    if (header.status === 'fatal') this.refuse(errorOf(header));
    this.repliesReceived++;
    return { header, body: header.status === 'success' ? body : undefined };
  }

  private refuse(error: Error): never {
    this.end({ refused: error });
    throw error;
  }

  private header(callId: number, retryCount: number): Buffer {
    const { clientId } = this.caller;
    return RequestHeader.encodeDelimited({
      kind: 'protobuf',
      operation: 'finalPacket',
      callId,
      clientId,
      retryCount,
    });
  }

  private write(bytes: Buffer): void {
    if (this.connection) writeBatched(this.connection.stream, bytes);
  }
}

/** Apache's servers append their Java stack trace to the message. */
function errorOf({ errorClass, errorMessage }: ResponseHeader): HadoopError {
  return new HadoopError(errorClass, errorMessage.split('\n\tat ', 1)[0]);
}
