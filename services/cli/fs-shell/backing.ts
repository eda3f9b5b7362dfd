/** For the few commands that must look behind the FileSystem interface. */
import { unsupported } from '../../common/errors.ts';
import type { FileSystem } from '../../common/fs/file-system.ts';
import type { ResolvedPath } from '../../common/fs/file-systems.ts';
import type { ViewFileSystem } from '../../common/fs/view-file-system.ts';
import type { DistributedFileSystem } from '../../hdfs/client/distributed-file-system.ts';

// By scheme and not by class, so that neither module is loaded just to be ruled out.
export const isHdfs = (fs: FileSystem): fs is DistributedFileSystem => fs.uri.startsWith('hdfs:');
export const isView = (fs: FileSystem): fs is ViewFileSystem => fs.uri.startsWith('viewfs:');

/** Where a path really lies, behind any mount table. */
export async function backingOf(location: ResolvedPath): Promise<ResolvedPath> {
  return (isView(location.fs) && (await location.fs.targetOf(location.path))) || location;
}

/** For the administration commands, which make sense only on HDFS. */
export async function requireHdfs(
  location: ResolvedPath,
): Promise<{ fs: DistributedFileSystem; path: string }> {
  const { fs, path } = await backingOf(location);
  if (isHdfs(fs)) return { fs, path };
  throw unsupported(
    `FileSystem ${fs.uri}/ is not an HDFS file system. Name a NameNode with -fs hdfs://HOST:PORT`,
  );
}
