import type { FileSystems } from '../../common/fs/file-systems.ts';
import { childPath, parentPath } from '../../common/fs/path.ts';
import { stagingRoot } from './settings.ts';

/** The URI of a user's `.staging` directory. */
export async function stagingArea(fileSystems: FileSystems, user: string): Promise<string> {
  const { fs } = await fileSystems.resolve('/');
  const root = fileSystems.context.conf.get(stagingRoot) ?? parentPath(fs.homeDirectory);
  return fileSystems.qualify(childPath(root, `${user}/.staging`));
}

/** Removes a job's own directory there, if it has one. */
export async function removeStaging(directory: string | undefined, fileSystems: FileSystems): Promise<void> {
  if (directory === undefined) return;
  const { fs, path } = await fileSystems.resolve(directory);
  await fs.delete(path, { recursive: true });
}
