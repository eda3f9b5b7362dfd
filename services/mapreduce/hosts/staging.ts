import type { FileSystems } from '../../common/fs/file-systems.ts';
import { childPath, parentPath } from '../../common/fs/path.ts';
import { stagingRoot } from './settings.ts';

/** The URI of the directory in which each user has a directory. */
export async function stagingRootOf(fileSystems: FileSystems): Promise<string> {
  const { fs } = await fileSystems.resolve('/');
  return fileSystems.qualify(fileSystems.context.conf.get(stagingRoot) ?? parentPath(fs.homeDirectory));
}

/** The URI of a user's `.staging` directory. */
export async function stagingArea(fileSystems: FileSystems, user: string): Promise<string> {
  return childPath(await stagingRootOf(fileSystems), `${user}/.staging`);
}

/** Removes a job's own directory there, if it has one. */
export async function removeStaging(directory: string | undefined, fileSystems: FileSystems): Promise<void> {
  if (directory === undefined) return;
  const { fs, path } = await fileSystems.resolve(directory);
  await fs.delete(path, { recursive: true });
}
