import { fileNotFound } from '../../common/errors.ts';
import type { WebHdfsRequest } from './request.ts';

/** Naming a path in one's home directory makes that directory, and a GET must change nothing. */
export async function requireHomeForGet(
  { http, path, user }: WebHdfsRequest,
  statusOf: (path: string) => Promise<object | undefined>,
): Promise<void> {
  const home = `/user/${user}`;
  if (http.method !== 'GET' || !path.startsWith(`${home}/`) || (await statusOf(home))) return;
  throw fileNotFound(`File does not exist: ${path}`);
}
