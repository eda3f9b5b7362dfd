/** The frames and headers of Hadoop RPC version 9. */
import { errorKind } from '../errors.ts';
import type { ByteReader } from '../io/byte-reader.ts';
import {
  bytes,
  enumeration,
  int64,
  message,
  optional,
  repeated,
  required,
  sint32,
  splitDelimited,
  string,
  uint32,
  int32,
  type ValueOf,
} from '../protobuf/index.ts';

export const RPC_MAGIC = 'hrpc';
export const RPC_VERSION = 9;
export const PREAMBLE_BYTES = 7;
/** Two headers and the argument. No frame has more. */
const MESSAGES_IN_A_CALL = 3;
/** Two bytes of a request can decode to a whole object, so its size alone does not bound memory. */
export const MAX_REQUEST_ITEMS = 250_000;

export const AuthByte = { none: 0, sasl: 0xdf } as const;

export const CallId = { connectionFailed: -1, context: -3, ping: -4, sasl: -33 } as const;

export const badFrame = errorKind('org.apache.hadoop.ipc.RpcServerException');
export const noSuchMethod = errorKind('org.apache.hadoop.ipc.RpcNoSuchMethodException');
export const noSuchProtocol = errorKind('org.apache.hadoop.ipc.RpcNoSuchProtocolException');
export const versionMismatch = errorKind('org.apache.hadoop.ipc.RPC$VersionMismatch');

export const RequestHeader = message('RpcRequestHeader', {
  kind: optional(1, enumeration({ builtIn: 0, writable: 1, protobuf: 2 })),
  operation: optional(2, enumeration({ finalPacket: 0 })),
  callId: required(3, sint32),
  clientId: required(4, bytes),
  retryCount: optional(5, sint32, -1),
});
export type RequestHeader = ValueOf<typeof RequestHeader>;

export const MethodHeader = message('RpcMethodHeader', {
  method: required(1, string),
  protocol: required(2, string),
  version: required(3, int64),
});

const ErrorDetail = enumeration({
  application: 1,
  noSuchMethod: 2,
  noSuchProtocol: 3,
  protocolVersionMismatch: 6,
  invalidHeader: 12,
  rpcVersionMismatch: 14,
  unauthorized: 15,
});
export type ErrorDetail = ValueOf<typeof ErrorDetail>;

export const ResponseHeader = message('RpcResponseHeader', {
  /** Unsigned here although signed in requests, so the reserved ids arrive as large numbers. */
  callId: required(1, uint32),
  status: required(2, enumeration({ success: 0, error: 1, fatal: 2 })),
  serverVersion: optional(3, int32),
  errorClass: optional(4, string, 'java.io.IOException'),
  errorMessage: optional(5, string, ''),
  errorDetail: optional(6, ErrorDetail),
  clientId: optional(7, bytes),
  retryCount: optional(8, sint32),
});
export type ResponseHeader = ValueOf<typeof ResponseHeader>;

export const ConnectionContext = message('IpcConnectionContext', {
  user: optional(2, message('UserInformation', { name: optional(1, string, '') })),
  protocol: optional(3, string),
});

const SaslOffer = message('SaslAuth', {
  method: required(1, string),
  mechanism: required(2, string),
  protocol: optional(3, string),
  serverId: optional(4, string),
  challenge: optional(5, bytes),
});

export const SaslMessage = message('RpcSasl', {
  state: required(2, enumeration({ success: 0, negotiate: 1, initiate: 2, challenge: 3, response: 4 })),
  token: optional(3, bytes),
  offers: repeated(4, SaslOffer),
});
export type SaslMessage = ValueOf<typeof SaslMessage>;

export function preamble(authByte: number): Buffer {
  return Buffer.from([...Buffer.from(RPC_MAGIC), RPC_VERSION, 0, authByte]);
}

/** Joins delimited messages behind their total length. */
export function frame(...delimitedMessages: Uint8Array[]): Buffer {
  const length = delimitedMessages.reduce((sum, part) => sum + part.length, 0);
  const framed = Buffer.allocUnsafe(4 + length);
  let offset = framed.writeInt32BE(length);
  for (const part of delimitedMessages) {
    framed.set(part, offset);
    offset += part.length;
  }
  return framed;
}

/** The bodies of the messages in the next frame: at least one. */
export async function readFrame(reader: ByteReader, maxBytes: number): Promise<Uint8Array[]> {
  if (reader.buffered < 4) await reader.fill(4);
  const length = reader.take(4).readUInt32BE();
  if (length === 0 || length > maxBytes) {
    throw badFrame(`An RPC frame of ${length} bytes is outside the limits of 1 to ${maxBytes}`);
  }
  if (reader.buffered < length) await reader.fill(length);
  return splitDelimited(reader.take(length), MESSAGES_IN_A_CALL);
}
