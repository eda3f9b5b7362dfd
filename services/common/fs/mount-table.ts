import type { Configuration } from '../config/configuration.ts';
import { illegalArgument } from '../errors.ts';
import { absolutePath, compareNames, isWithin } from './path.ts';

export interface Mount {
  readonly mountPoint: string;
  /** A full URI. */
  readonly target: string;
}

/** The links that `fs.viewfs.mounttable.NAME.*` declares. */
export class MountTable {
  readonly homePrefix: string;
  /** Deepest first, so that the first to hold a path is the one that serves it. */
  private readonly mounts: Mount[] = [];

  constructor(conf: Configuration, name = conf.get('fs.viewfs.mounttable.default.name.key') ?? 'default') {
    const prefix = `fs.viewfs.mounttable.${name}.`;
    this.homePrefix = conf.get(`${prefix}homedir`) ?? '/user';
    for (const [key] of conf.entries()) {
      const kind = key.startsWith(prefix) ? key.slice(prefix.length) : '';
      if (!kind.startsWith('link')) continue;
      const mountPoint = ['linkFallback', 'linkMergeSlash'].includes(kind)
        ? '/'
        : /^link\.(\/.*)/s.exec(kind)?.[1];
      if (!mountPoint)
        throw illegalArgument(`${key}: only link./PATH, linkFallback and linkMergeSlash are supported`);
      const target = conf.get(key)!.trim();
      if (!/^(?!viewfs:)\w+:\//i.test(target)) {
        throw illegalArgument(
          `${key} must be the URI of a file system that is not viewfs, such as hdfs://HOST:PORT/PATH`,
        );
      }
      this.mounts.push({ mountPoint: absolutePath('/', mountPoint), target });
    }
    if (this.mounts.length === 0) {
      throw illegalArgument(`The mount table "${name}" is empty: set ${prefix}link./PATH to a URI`);
    }
    this.mounts.sort((a, b) => compareNames(b.mountPoint, a.mountPoint));
  }

  mountHolding(path: string): Mount | undefined {
    return this.mounts.find(({ mountPoint }) => isWithin(path, mountPoint));
  }

  /** Mounts strictly below `path`, in order. */
  mountsBelow(path: string): Mount[] {
    return this.mounts
      .filter(({ mountPoint }) => mountPoint !== path && isWithin(mountPoint, path))
      .reverse();
  }
}
