import { createInterface } from 'node:readline';
import { integerSetting } from '../../../common/config/setting.ts';
import { fileNotFound, ioError, messageOf } from '../../../common/errors.ts';
import type { FileSystem } from '../../../common/fs/file-system.ts';
import { Trash } from '../../../common/fs/trash.ts';
import { trashInterval } from '../../../hdfs/settings.ts';
import { backingOf, isHdfs, isView } from '../backing.ts';
import { existing, pathError, requireDirectory, requireFile, uriOf, type Item } from '../item.ts';
import type { Shell, ShellCommands } from '../shell.ts';

const safeDeleteLimit = integerSetting('hadoop.shell.safely.delete.limit.num.files', 100);

/** The NameNode's setting wins. Where it keeps no trash, or there is no NameNode, a client may ask for one. */
async function trashIntervalMs(shell: Shell, fs: FileSystem): Promise<number> {
  const minutes = isHdfs(fs) ? (await fs.namenode.getServerDefaults({})).defaults.trashIntervalMinutes : 0;
  if (minutes > 0) return minutes * 60_000;
  return shell.conf.has(trashInterval) ? shell.conf.get(trashInterval) : 0;
}

/** False when the item is to be deleted outright. */
async function movedToTrash(shell: Shell, item: Item): Promise<boolean> {
  if (isView(item.fs) && !item.fs.canRemove(item.path)) return false;
  const { fs, path } = await backingOf(item);
  if ((await trashIntervalMs(shell, fs)) <= 0) return false;
  const newPath = await new Trash(fs, shell.clock).take(path).catch((cause: unknown) => {
    if (fileNotFound.is(cause)) throw cause;
    throw ioError(`${messageOf(cause).split('\n', 1)[0]}. Consider using -skipTrash option`, { cause });
  });
  if (newPath) shell.note(`Moved: '${uriOf({ fs, path })}' to trash at: ${uriOf({ fs, path: newPath })}`);
  return newPath !== undefined;
}

async function isConfirmed(shell: Shell, { fs, path }: Item): Promise<boolean> {
  const limit = shell.conf.get(safeDeleteLimit);
  const { fileCount } = await fs.contentSummary(path);
  if (limit <= 0 || fileCount <= limit) return true;
  shell.out.flush();
  shell.context.stderr.write(`Proceed deleting ${fileCount} files? (Y or N) `);
  const lines = createInterface({ input: shell.context.stdin });
  const answer = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (!answer.done && /^y(es)?$/i.test(answer.value.trim())) return true;
  shell.note('Delete aborted at user request.');
  return false;
}

export const removeCommands: ShellCommands = {
  '-rm': {
    usage: '[-f] [-r|-R] [-skipTrash] [-safely] <src> ...',
    help: `Remove files. Where trash is on, they move to .Trash/Current in your home directory.
      -f  A missing path is no error.
      -r  Remove directories, with all that they hold.
      -skipTrash  Delete at once and for good.
      -safely  Ask before deleting more than 100 files for good.`,
    flags: ['-f', '-r', '-R', '-skipTrash', '-safely'],
    minOperands: 1,
    async run(shell, { flags, operands }) {
      const recursive = flags.has('-r') || flags.has('-R');
      const items = await shell.expand(operands, { allowNoMatch: flags.has('-f') });
      await shell.each(items, async (item) => {
        if (!item.status && flags.has('-f')) return;
        const { fs, path, shown } = recursive ? existing(item) : requireFile(item);
        if (!flags.has('-skipTrash') && (await movedToTrash(shell, item))) return;
        if (flags.has('-safely') && !(await isConfirmed(shell, item))) return;
        if (!(await fs.delete(path, { recursive }))) throw pathError(shown, 'Input/output error');
        shell.out.line(`Deleted ${shown}`);
      });
    },
  },

  '-rmdir': {
    usage: '[--ignore-fail-on-non-empty] <dir> ...',
    help: 'Remove empty directories.',
    flags: ['--ignore-fail-on-non-empty'],
    minOperands: 1,
    run: (shell, { flags, operands }) =>
      shell.walk(operands, async (item) => {
        const { fs, path, shown } = requireDirectory(item);
        if ((await fs.list(path)).length === 0) await fs.delete(path);
        else if (flags.size === 0) throw pathError(shown, 'Directory is not empty');
      }),
  },

  '-expunge': {
    usage: '[-immediate] [-fs <path>]',
    help: `Delete what has been in your trash for longer than fs.trash.interval, and start the clock on the rest.
      -immediate  Empty the trash now.
      -fs  Use the trash of this file system.`,
    flags: ['-immediate'],
    valued: ['-fs'],
    maxOperands: 0,
    async run(shell, { flags, values }) {
      const { fs: chosen } = await shell.fileSystems.resolve(values.get('-fs') || '/');
      const mounted = isView(chosen) ? chosen.mountsAt('/').map(({ target }) => target) : [`${chosen.uri}/`];
      const resolved = await Promise.all(mounted.map((target) => shell.fileSystems.resolve(target)));
      await shell.each([...new Set(resolved.map(({ fs }) => fs))], async (fs) => {
        const trash = new Trash(fs, shell.clock);
        await (flags.has('-immediate') ? trash.empty() : trash.expunge(await trashIntervalMs(shell, fs)));
      });
    },
  },
};
