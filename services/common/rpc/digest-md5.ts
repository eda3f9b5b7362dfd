/** SASL DIGEST-MD5 (RFC 2831) as Hadoop uses it to prove that a caller holds a token. Nothing is wrapped. */
import { createHash, timingSafeEqual } from 'node:crypto';
import { accessDenied, errorKind } from '../errors.ts';
import type { Random } from '../platform/random.ts';
import type { Token } from './token.ts';

export const DIGEST_MD5 = 'DIGEST-MD5';
export const DIGEST_REALM = 'default';

export const invalidToken = errorKind('org.apache.hadoop.security.token.SecretManager$InvalidToken');

/** Gives the password of a token that the server issued, or undefined for any other identifier. */
export type TokenPassword = (identifier: Buffer) => Buffer | undefined;

type Directives = Record<string, string | undefined>;

function parseDirectives(text: Buffer): Directives {
  const pairs = text.toString().matchAll(/(?:^|,)\s*([\w-]+)=(?:"([^"]*)"|([^,]*))/g);
  return Object.fromEntries([...pairs].map(([, name, quoted, bare]) => [name, quoted ?? bare]));
}

const md5 = (...parts: (string | Buffer)[]): Buffer =>
  parts.reduce((hash, part) => hash.update(part), createHash('md5')).digest();

/** The client proves itself with the method `AUTHENTICATE`, and the server with an empty one. */
function proof(answer: Directives, password: Buffer, method: string): string {
  const { username, realm, nonce, cnonce, nc, 'digest-uri': uri } = answer;
  const secret = md5(`${username}:${realm}:${password.toString('base64')}`);
  const session = md5(secret, `:${nonce}:${cnonce}`).toString('hex');
  const request = md5(`${method}:${uri}`).toString('hex');
  return md5(`${session}:${nonce}:${nc}:${cnonce}:auth:${request}`).toString('hex');
}

const serverProof = (answer: Directives, password: Buffer): Buffer =>
  Buffer.from(`rspauth=${proof(answer, password, '')}`);

const newNonce = (random: Random): string => random.bytes(24).toString('base64');

export function makeChallenge(random: Random): Buffer {
  return Buffer.from(
    `realm="${DIGEST_REALM}",nonce="${newNonce(random)}",qop="auth",charset=utf-8,algorithm=md5-sess`,
  );
}

export function answerChallenge(
  challenge: Buffer,
  token: Token,
  random: Random,
): { answer: Buffer; expectedServerProof: Buffer } {
  const { realm, nonce } = parseDirectives(challenge);
  const quoted = {
    username: token.identifier.toString('base64'),
    realm,
    nonce,
    cnonce: newNonce(random),
    'digest-uri': `/${DIGEST_REALM}`,
  };
  const directives = { ...quoted, nc: '00000001' };
  const answer = [
    ...Object.entries(quoted).map(([name, value]) => `${name}="${value}"`),
    `charset=utf-8,qop=auth,nc=${directives.nc},response=${proof(directives, token.password, 'AUTHENTICATE')}`,
  ];
  return {
    answer: Buffer.from(answer.join(',')),
    expectedServerProof: serverProof(directives, token.password),
  };
}

export function checkAnswer(
  challenge: Buffer,
  answer: Buffer,
  tokenPassword: TokenPassword,
): { identifier: Buffer; serverProof: Buffer } {
  const directives: Directives = { ...parseDirectives(answer), nonce: parseDirectives(challenge).nonce };
  const identifier = Buffer.from(directives.username ?? '', 'base64');
  const password = tokenPassword(identifier);
  if (!password) throw invalidToken('The token was not issued here, or is no longer valid');
  const expected = proof(directives, password, 'AUTHENTICATE');
  if (!timingSafeEqual(md5(expected), md5(directives.response ?? ''))) {
    throw accessDenied('DIGEST-MD5: the response does not match the token');
  }
  return { identifier, serverProof: serverProof(directives, password) };
}
