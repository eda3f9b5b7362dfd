import { fileNotFound } from '../../common/errors.ts';

/** Naming a path in one's home directory makes that directory. A GET must change nothing, so it calls this first. */
export async function requireHome(
  { path, user }: { readonly path: string; readonly user: string },
  statusOf: (path: string) => Promise<object | undefined>,
): Promise<void> {
  const home = `/user/${user}`;
  if (!path.startsWith(`${home}/`) || (await statusOf(home))) return;
  throw fileNotFound(`File does not exist: ${path}`);
}
