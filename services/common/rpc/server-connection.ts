import { setMaxListeners } from 'node:events';
import { formatAddress } from '../address.ts';
import { accessDenied, endOfFile, HadoopError, ioError, messageOf } from '../errors.ts';
import { ByteReader } from '../io/byte-reader.ts';
import { writeBatched } from '../io/write-batched.ts';
import type { Logger } from '../logging.ts';
import type { Connection } from '../platform/network.ts';
import type { Random } from '../platform/random.ts';
import type { InputOf } from '../protobuf/index.ts';
import {
  checkAnswer,
  DIGEST_MD5,
  DIGEST_REALM,
  invalidToken,
  makeChallenge,
  type TokenPassword,
} from './digest-md5.ts';
import type { Call } from './protocol.ts';
import {
  AuthByte,
  badFrame,
  CallId,
  ConnectionContext,
  frame,
  MAX_REQUEST_ITEMS,
  noSuchMethod,
  noSuchProtocol,
  PREAMBLE_BYTES,
  readFrame,
  RequestHeader,
  ResponseHeader,
  RPC_MAGIC,
  RPC_VERSION,
  SaslMessage,
  versionMismatch,
  type ErrorDetail,
} from './wire.ts';

export interface ConnectionSettings {
  readonly log: Logger;
  readonly random: Random;
  readonly maxFrameBytes: number;
  readonly tokenPassword: TokenPassword | undefined;
  /** Gives the delimited response. */
  readonly invoke: (messages: Uint8Array[], call: Call) => Promise<Buffer>;
}

/** Past either limit the server stops reading from this one caller. */
const MAX_CALLS_IN_FLIGHT = 1024;
const MAX_UNSENT_BYTES = 4 * 1024 * 1024;

/** An error may quote the request, which may be huge. */
const MAX_ERROR_CHARACTERS = 64 * 1024;

const BROWSER_REPLY =
  'HTTP/1.1 404 Not Found\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n' +
  'This is a Hadoop RPC port, not a web port. Open the web port of this daemon instead.\r\n';

type ReplyTo = Pick<RequestHeader, 'callId'> & Partial<RequestHeader>;

/** One caller's connection: the handshake, then calls that are answered in any order. */
export class ServerConnection {
  private readonly reader: ByteReader;
  private readonly closed = new AbortController();
  private callsInFlight = 0;
  private onRoom: (() => void) | undefined;
  /** Whom a fatal error answers. */
  private lastRequest: ReplyTo = { callId: CallId.connectionFailed };

  constructor(
    private readonly connection: Connection,
    private readonly settings: ConnectionSettings,
  ) {
    this.reader = new ByteReader(connection.stream);
    setMaxListeners(MAX_CALLS_IN_FLIGHT, this.closed.signal);
    connection.stream.on('drain', () => this.onRoom?.());
    connection.stream.on('close', () => {
      this.closed.abort(endOfFile('The caller closed the connection'));
      this.onRoom?.();
    });
  }

  async run(): Promise<void> {
    const { stream, remote } = this.connection;
    try {
      const opening = await this.reader.read(PREAMBLE_BYTES);
      if (opening.toString('latin1', 0, 4) === 'GET ') stream.write(BROWSER_REPLY);
      else await this.serveCalls(await this.identifyCaller(opening));
    } catch (error) {
      if (error instanceof HadoopError && !endOfFile.is(error)) {
        this.settings.log.warn(`Dropping the RPC connection from ${formatAddress(remote)}: ${error.message}`);
        this.sendError(this.lastRequest, 'fatal', error, fatalDetail(error));
      }
    }
    stream.end(() => stream.destroy());
  }

  private async identifyCaller(opening: Buffer): Promise<Pick<Call, 'user' | 'tokenIdentifier'>> {
    if (opening.toString('latin1', 0, 4) !== RPC_MAGIC) throw badFrame('This port speaks Hadoop RPC only');
    if (opening[4] !== RPC_VERSION) {
      throw versionMismatch(
        `Server IPC version ${RPC_VERSION} cannot communicate with client version ${opening[4]}`,
      );
    }
    const tokenIdentifier = opening[6] === AuthByte.sasl ? await this.negotiateSasl() : undefined;
    const { user } = ConnectionContext.decode(await this.readReserved(CallId.context));
    if (!user?.name && !tokenIdentifier) throw accessDenied('The connection names no user');
    return { user: user?.name ?? '', tokenIdentifier };
  }

  /** Java opens with SASL whenever its user holds any token, even with security off. */
  private async negotiateSasl(): Promise<Buffer | undefined> {
    const { tokenPassword, random } = this.settings;
    await this.readReserved(CallId.sasl);
    if (!tokenPassword) {
      this.sendSasl({ state: 'success' });
      return undefined;
    }
    const challenge = makeChallenge(random);
    const byToken = {
      method: 'TOKEN',
      mechanism: DIGEST_MD5,
      protocol: '',
      serverId: DIGEST_REALM,
      challenge,
    };
    this.sendSasl({ state: 'negotiate', offers: [byToken, { method: 'SIMPLE', mechanism: '' }] });
    const { token } = SaslMessage.decode(await this.readReserved(CallId.sasl), MAX_REQUEST_ITEMS);
    if (!token) return undefined;
    const { identifier, serverProof } = checkAnswer(challenge, token, tokenPassword);
    this.sendSasl({ state: 'success', token: serverProof });
    return identifier;
  }

  private async readReserved(callId: number): Promise<Uint8Array> {
    const [header, body] = await readFrame(this.reader, this.settings.maxFrameBytes);
    this.lastRequest = RequestHeader.decode(header);
    if (this.lastRequest.callId !== callId || !body) {
      throw badFrame(`Expected the handshake message ${callId}, but got call ${this.lastRequest.callId}`);
    }
    return body;
  }

  private async serveCalls({ user, tokenIdentifier }: Pick<Call, 'user' | 'tokenIdentifier'>): Promise<void> {
    const { stream, local, remote } = this.connection;
    const { signal } = this.closed;
    this.lastRequest = { callId: CallId.connectionFailed };
    while (!signal.aborted) {
      if (this.callsInFlight >= MAX_CALLS_IN_FLIGHT || stream.writableLength > MAX_UNSENT_BYTES) {
        await new Promise<void>((resolve) => (this.onRoom = resolve));
        continue;
      }
      const [encodedHeader, ...messages] = await readFrame(this.reader, this.settings.maxFrameBytes);
      const header = RequestHeader.decode(encodedHeader);
      const { callId } = header;
      if (callId === CallId.ping) continue;
      const clientId = header.clientId.toString('hex');
      void this.answer(header, messages, { user, tokenIdentifier, clientId, callId, local, remote, signal });
    }
  }

  private async answer(header: RequestHeader, messages: Uint8Array[], call: Call): Promise<void> {
    this.callsInFlight++;
    try {
      this.sendResult(header, await this.settings.invoke(messages, call));
    } catch (error) {
      if (error instanceof HadoopError) {
        this.sendError(header, 'error', error, callDetail(error));
      } else if (!call.signal.aborted) {
        this.settings.log.error(`A call from ${formatAddress(call.remote)} failed unexpectedly`, error);
        this.sendError(header, 'error', ioError(messageOf(error)), 'application');
      }
    }
    this.callsInFlight--;
    this.onRoom?.();
  }

  private sendSasl(reply: InputOf<typeof SaslMessage>): void {
    this.sendResult(this.lastRequest, SaslMessage.encodeDelimited(reply));
  }

  private sendResult({ callId, clientId, retryCount }: ReplyTo, body: Buffer): void {
    const header = { callId, clientId, retryCount, status: 'success', serverVersion: RPC_VERSION } as const;
    writeBatched(this.connection.stream, frame(ResponseHeader.encodeDelimited(header), body));
  }

  private sendError(
    to: ReplyTo,
    status: 'error' | 'fatal',
    error: HadoopError,
    errorDetail: ErrorDetail,
  ): void {
    const header = ResponseHeader.encodeDelimited({
      callId: to.callId,
      clientId: to.clientId,
      retryCount: to.retryCount,
      status,
      serverVersion: RPC_VERSION,
      errorClass: error.className,
      errorMessage: error.message.slice(0, MAX_ERROR_CHARACTERS),
      errorDetail,
    });
    writeBatched(this.connection.stream, frame(header));
  }
}

function callDetail(error: HadoopError): ErrorDetail {
  if (noSuchMethod.is(error)) return 'noSuchMethod';
  if (noSuchProtocol.is(error)) return 'noSuchProtocol';
  return versionMismatch.is(error) ? 'protocolVersionMismatch' : 'application';
}

function fatalDetail(error: HadoopError): ErrorDetail {
  if (accessDenied.is(error) || invalidToken.is(error)) return 'unauthorized';
  return versionMismatch.is(error) ? 'rpcVersionMismatch' : 'invalidHeader';
}
