/** Faults over HTTP need the cluster's token. In containers, daemons and tasks can read only its digest. */
import { createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { replaceText } from '../generated-settings.ts';

const DIGEST_FILE = 'token.sha256';

const digestOf = (token: string): string => createHash('sha256').update(token).digest('hex');

export function isClusterToken(faultsDirectory: string, token: string): boolean {
  const path = join(faultsDirectory, DIGEST_FILE);
  return existsSync(path) && readFileSync(path, 'utf8') === digestOf(token);
}

/** Makes the token at its first use. Until then, every request is refused. */
export function issueToken(faultsDirectory: string, secretFile: string): string {
  if (!existsSync(secretFile)) {
    mkdirSync(dirname(secretFile), { recursive: true });
    replaceText(secretFile, randomBytes(16).toString('hex'), 0o600);
  }
  const token = readFileSync(secretFile, 'utf8');
  if (!isClusterToken(faultsDirectory, token))
    replaceText(join(faultsDirectory, DIGEST_FILE), digestOf(token));
  return token;
}
