import { ioError } from '../../common/errors.ts';
import {
  bytes,
  message,
  optional,
  repeated,
  required,
  splitDelimited,
  string,
} from '../../common/protobuf/index.ts';
import { Token } from '../../common/rpc/token.ts';
import { DataInput } from '../../common/writables/data-input.ts';
import { DataOutput } from '../../common/writables/data-output.ts';

/** What Hadoop's token file holds, by alias. */
export interface Credentials {
  readonly tokens: Map<string, Token>;
  readonly secrets: Map<string, Buffer>;
}

const MAGIC = 'HDTS';
const Format = { writable: 0, protobuf: 1 };

const Item = message('CredentialsKV', {
  alias: required(1, string),
  token: optional(2, Token),
  secret: optional(3, bytes),
});
const CredentialsMessage = message('Credentials', { tokens: repeated(1, Item), secrets: repeated(2, Item) });

const readSized = (input: DataInput): Buffer => input.readBytes(input.readVInt());

function writeSized(output: DataOutput, value: Buffer | string): void {
  const contents = Buffer.from(value);
  output.writeVInt(contents.length);
  output.writeBytes(contents);
}

function readToken(input: DataInput): Token {
  const [identifier, password, kind, service] = Array.from({ length: 4 }, () => readSized(input));
  return { identifier, password, kind: kind.toString(), service: service.toString() };
}

function writeToken(output: DataOutput, { identifier, password, kind, service }: Token): void {
  for (const part of [identifier, password, kind, service]) writeSized(output, part);
}

/** A token as a Writable, which is how the shuffle service is given a job's key. */
export function encodeToken(token: Token): Buffer {
  const output = new DataOutput();
  writeToken(output, token);
  return output.written();
}

export function decodeToken(encoded: Buffer): Token {
  return readToken(new DataInput(encoded));
}

export function encodeCredentials({ tokens, secrets }: Credentials): Buffer {
  const output = new DataOutput();
  output.writeAscii(MAGIC);
  output.writeByte(Format.writable);
  const writeAll = <T>(items: Map<string, T>, write: (output: DataOutput, item: T) => void): void => {
    output.writeVInt(items.size);
    for (const [alias, item] of items) {
      writeSized(output, alias);
      write(output, item);
    }
  };
  writeAll(tokens, writeToken);
  writeAll(secrets, writeSized);
  return output.written();
}

/** No bytes at all are no credentials. */
export function decodeCredentials(encoded: Buffer = Buffer.alloc(0)): Credentials {
  const credentials: Credentials = { tokens: new Map(), secrets: new Map() };
  if (encoded.length === 0) return credentials;
  const format = encoded.toString('latin1', 0, MAGIC.length) === MAGIC ? encoded[MAGIC.length] : undefined;
  const body = encoded.subarray(MAGIC.length + 1);
  if (format === Format.protobuf) {
    const { tokens, secrets } = CredentialsMessage.decode(splitDelimited(body, 1)[0]);
    for (const { alias, token } of tokens) if (token) credentials.tokens.set(alias, token);
    for (const { alias, secret } of secrets) if (secret) credentials.secrets.set(alias, secret);
  } else if (format === Format.writable) {
    const input = new DataInput(body);
    const readAll = <T>(into: Map<string, T>, read: (input: DataInput) => T): void => {
      for (let left = input.readVInt(); left > 0; left--) into.set(readSized(input).toString(), read(input));
    };
    readAll(credentials.tokens, readToken);
    readAll(credentials.secrets, readSized);
  } else {
    throw ioError('The tokens are not in the format of a Hadoop credentials file');
  }
  return credentials;
}
