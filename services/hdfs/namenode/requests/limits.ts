/** Quotas and Hadoop's fixed limits, with its messages. */
import { ioError } from '../../../common/errors.ts';
import { humanSize } from '../../../common/stock-format.ts';
import { directoryFull, nameQuotaExceeded, nameTooLong, spaceQuotaExceeded } from '../../protocol/errors.ts';
import { NO_QUOTA } from '../../protocol/file-messages.ts';
import type { Basis } from '../basis.ts';
import type { Inode } from '../namespace/inode-table.ts';
import { NONE } from '../namespace/slots.ts';

const MAX_LABEL_LENGTH = 1024;

const humanBytes = (bytes: number): string => humanSize(bytes, 'B', 2);

/** Checks each directory from `directory` upwards, short of `stopAt`. */
export function checkQuotas(
  { tree }: Basis,
  directory: Inode,
  { names = 0, space = 0 },
  stopAt: Inode = NONE,
): void {
  for (let at = directory; at !== stopAt; at = tree.inodes.parent[at]) {
    const { nameQuota, spaceQuota, files, directories, space: used } = tree.directory(at);
    if (names > 0 && nameQuota !== NO_QUOTA && files + directories + names > nameQuota) {
      throw nameQuotaExceeded(
        `The NameSpace quota (directories and files) of directory ${tree.pathOf(at)} is exceeded: ` +
          `quota=${nameQuota} file count=${files + directories + names}`,
      );
    }
    if (space > 0 && spaceQuota !== NO_QUOTA && used + space > spaceQuota) {
      throw spaceQuotaExceeded(
        `The DiskSpace quota of ${tree.pathOf(at)} is exceeded: quota = ${spaceQuota} B = ${humanBytes(spaceQuota)} ` +
          `but diskspace consumed = ${used + space} B = ${humanBytes(used + space)}`,
      );
    }
  }
}

/** `names` is a whole path, of which those from `firstNew` on are about to be made. */
export function checkNameLengths({ limits }: Basis, names: readonly string[], firstNew: number): void {
  for (let i = firstNew; i < names.length; i++) {
    const length = Buffer.byteLength(names[i]);
    if (length <= limits.nameBytes) continue;
    throw nameTooLong(
      `The maximum path component name limit of ${names[i]} in directory /${names.slice(0, i).join('/')} ` +
        `is exceeded: limit=${limits.nameBytes} length=${length}`,
    );
  }
}

export function checkRoomIn({ tree, limits }: Basis, directory: Inode): void {
  const count = tree.directory(directory).children.length;
  if (count < limits.directoryItems) return;
  throw directoryFull(
    `The directory item limit of ${tree.pathOf(directory)} is exceeded: limit=${limits.directoryItems} items=${count}`,
  );
}

export function checkObjectCount({ tree, limits }: Basis): void {
  if (tree.inodes.count + tree.blocks.count < limits.objects) return;
  throw ioError(`Exceeded the configured number of objects ${limits.objects} in the filesystem.`);
}

export function checkReplication({ limits }: Basis, path: string, replication: number): void {
  const problem =
    (replication > limits.maxReplication && `exceeds maximum of ${limits.maxReplication}`) ||
    (replication < limits.minReplication && `is less than the required minimum of ${limits.minReplication}`);
  if (problem) throw ioError(`Requested replication factor of ${replication} ${problem} for ${path}`);
}

/** For the names of users, groups and clients, which the namespace keeps. */
export function checkLabels(...labels: string[]): void {
  if (labels.every((label) => label.length <= MAX_LABEL_LENGTH)) return;
  throw ioError(`The name of a user, group or client can have at most ${MAX_LABEL_LENGTH} characters`);
}
