import { resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Configuration } from '../../common/config/configuration.ts';
import { listSetting, type Setting } from '../../common/config/setting.ts';
import { fileNotFound, illegalArgument } from '../../common/errors.ts';
import type { FileStatus, FileSystem } from '../../common/fs/file-system.ts';
import type { FileSystems } from '../../common/fs/file-systems.ts';
import { glob, isGlob } from '../../common/fs/glob.ts';
import { baseName, childPath, parsePath } from '../../common/fs/path.ts';
import { cacheArchives, cacheFiles } from '../api/settings.ts';
import type { JobFile } from '../hosts/job-description.ts';

/** What `-files` and `-archives` name. Unlike those of the cache's own keys, these paths are local by default. */
export const shippedFiles = listSetting('tmpfiles', '');
export const shippedArchives = listSetting('tmparchives', '');

export interface FoundFile {
  readonly linkName: string;
  readonly type: JobFile['type'];
  readonly fs: FileSystem;
  readonly status: FileStatus;
}

const SOURCES: readonly [Setting<string[]>, JobFile['type'], isLocal: boolean][] = [
  [cacheFiles, 'FILE', false],
  [shippedFiles, 'FILE', true],
  [cacheArchives, 'ARCHIVE', false],
  [shippedArchives, 'ARCHIVE', true],
];

export async function findFiles(
  location: string,
  type: JobFile['type'],
  fileSystems: FileSystems,
  isLocal: boolean,
): Promise<FoundFile[]> {
  const [, name, fragment] = /^(.+?)(?:#([^#/]+))?$/s.exec(location) ?? [];
  const onDisk = isLocal && !parsePath(name).scheme;
  const { fs, path } = await fileSystems.resolve(onDisk ? `file://${resolve(name)}` : name);
  const exact = await fs.status(path);
  const matches = exact ? [exact] : isGlob(name) ? await glob(fs, path) : [];
  if (matches.length === 0) throw fileNotFound(`File ${name} does not exist, so the job cannot be given it`);
  return matches.map((status) => ({ linkName: fragment ?? baseName(status.path), type, fs, status }));
}

/** Every file that the configuration puts in the tasks' working directories. */
export async function findCacheFiles(conf: Configuration, fileSystems: FileSystems): Promise<FoundFile[]> {
  const byLink = new Map<string, FoundFile>();
  for (const [setting, type, isLocal] of SOURCES) {
    for (const location of conf.get(setting)) {
      for (const file of await findFiles(location, type, fileSystems, isLocal)) {
        const rival = byLink.get(file.linkName);
        if (rival && uriOf(rival) !== uriOf(file)) {
          throw illegalArgument(
            `${uriOf(rival)} and ${uriOf(file)} would both be "${file.linkName}" in a task's directory. ` +
              'Give one another name, as in path#name',
          );
        }
        byLink.set(file.linkName, file);
      }
    }
  }
  return [...byLink.values()];
}

const uriOf = ({ fs, status }: FoundFile): string => fs.uri + status.path;

export function describeFile(file: FoundFile): JobFile {
  const { linkName, type, status } = file;
  return { linkName, type, uri: uriOf(file), timestamp: status.modificationTime, size: status.length };
}

/** Copies a file that only the client can read to `directory`, where every node can. */
export async function upload(
  file: FoundFile,
  directory: string,
  fileSystems: FileSystems,
): Promise<FoundFile> {
  const { fs, path } = await fileSystems.resolve(childPath(directory, baseName(file.status.path)));
  const copy = async (source: FileStatus, target: string): Promise<void> => {
    if (!source.isDirectory) {
      return pipeline(await file.fs.open(source.path), await fs.create(target, { permission: 0o600 }));
    }
    await fs.mkdirs(target);
    for (const child of await file.fs.list(source.path)) {
      await copy(child, childPath(target, baseName(child.path)));
    }
  };
  await copy(file.status, path);
  return { ...file, fs, status: (await fs.status(path))! };
}
