import { fileNotFound, ioError } from '../../../common/errors.ts';
import { parentPath } from '../../../common/fs/path.ts';
import { writeWhole } from '../../../common/fs/whole-file.ts';
import { sleep } from '../../../common/platform/clock.ts';
import { localTime } from '../../../common/stock-format.ts';
import { UsageError, wholeNumber } from '../arguments.ts';
import { backingOf, isHdfs } from '../backing.ts';
import {
  alreadyExists,
  notFound,
  pathError,
  requireDirectory,
  requireFile,
  requireParent,
  uriOf,
  type Item,
} from '../item.ts';
import type { Shell, ShellCommands } from '../shell.ts';

const RECOVERY_POLL_MS = 100;

const makeEmpty = ({ fs, path }: Item): Promise<void> => writeWhole(fs, path, '', { overwrite: true });

function parseTimestamp(text: string): number {
  const written = text.replace(/^(\d{4})(\d\d)(\d\d):(\d\d)(\d\d)(\d\d)$/, '$1-$2-$3 $4:$5:$6');
  const time = Date.parse(written);
  if (written === text || Number.isNaN(time) || localTime(time) !== written) {
    throw new UsageError(
      `Unable to parse the specified timestamp ${text}. The expected format is yyyyMMdd:HHmmss`,
    );
  }
  return time;
}

async function untilClosed(shell: Shell, item: Item): Promise<void> {
  const { fs, path } = await backingOf(item);
  while (isHdfs(fs) && !(await fs.namenode.isFileClosed({ path })).result)
    await sleep(shell.clock, RECOVERY_POLL_MS);
}

export const editCommands: ShellCommands = {
  '-mkdir': {
    usage: '[-p] <path> ...',
    help: `Make directories.
      -p  Make missing parents too, and accept a directory that exists.`,
    flags: ['-p'],
    minOperands: 1,
    async run(shell, { flags, operands }) {
      await shell.each(await shell.expand(operands), async (item) => {
        const { fs, path } = item;
        if (item.status) {
          requireDirectory(item);
          if (flags.has('-p')) return;
          throw alreadyExists(item);
        }
        if (!flags.has('-p') && !(await fs.status(parentPath(path)))) {
          shell.hint('"-mkdir -p" makes the missing parents too.');
          throw notFound(uriOf({ fs, path: parentPath(path) }));
        }
        await fs.mkdirs(path);
      });
    },
  },

  '-touchz': {
    usage: '<path> ...',
    help: 'Make empty files. A file that has contents is an error.',
    minOperands: 1,
    async run(shell, { operands }) {
      await shell.each(await shell.expand(operands), async (item) => {
        if (!item.status) await requireParent(item);
        else if (requireFile(item).status.length > 0) throw pathError(item.shown, 'Not a zero-length file');
        await makeEmpty(item);
      });
    },
  },

  '-touch': {
    usage: '[-a] [-m] [-t <yyyyMMdd:HHmmss>] [-c] <path> ...',
    help: `Set the times of files to now, making any that are missing.
      -a  Set only the access time.
      -m  Set only the modification time.
      -t  Use this local time.
      -c  Make no files.`,
    flags: ['-a', '-m', '-c'],
    valued: ['-t'],
    minOperands: 1,
    async run(shell, { flags, values, operands }) {
      const stamp = values.get('-t');
      const time = stamp === undefined ? shell.clock.wallTime() : parseTimestamp(stamp);
      const times = {
        modificationTime: flags.has('-m') || !flags.has('-a') ? time : undefined,
        accessTime: flags.has('-a') || !flags.has('-m') ? time : undefined,
      };
      await shell.each(await shell.expand(operands), async (item) => {
        if (!item.status) {
          await requireParent(item);
          if (flags.has('-c')) return;
          await writeWhole(item.fs, item.path, '');
        }
        if (item.status || stamp) await item.fs.setTimes(item.path, times);
      });
    },
  },

  '-truncate': {
    usage: '[-w] <length> <path> ...',
    help: `Cut files to a length in bytes. A cut inside a block is finished in the background.
      -w  Wait until it is.`,
    flags: ['-w'],
    minOperands: 2,
    async run(shell, { flags, operands: [size, ...patterns] }) {
      const length = wholeNumber(size, 'length', 0);
      const unfinished: Item[] = [];
      const reportDone = ({ shown }: Item): void => shell.out.line(`Truncated ${shown} to length: ${length}`);
      await shell.walk(patterns, async (item) => {
        const current = requireFile(item).status.length;
        if (length > current) {
          throw new UsageError(
            `Cannot truncate to a larger file size. Current size: ${current}, truncate size: ${length}.`,
          );
        }
        if (await item.fs.truncate(item.path, length)) reportDone(item);
        else if (flags.has('-w')) unfinished.push(item);
        else {
          const advice = 'Wait for block recovery to complete before further updating this file.';
          shell.out.line(`Truncating ${item.shown} to length: ${length}. ${advice}`);
        }
      });
      await shell.each(unfinished, async (item) => {
        shell.out.line(`Waiting for ${item.shown} ...`);
        await untilClosed(shell, item);
        reportDone(item);
      });
    },
  },

  '-concat': {
    usage: '<target path> <src path> <src path> ...',
    help: 'Move the blocks of the sources to the end of the target. All must be in one directory.',
    async run(shell, { operands }) {
      const [target, ...sources] = await shell.expand(operands);
      if (!target) throw ioError(`Target path not specified. ${this.usage}`);
      if (sources.length < 2) throw ioError(`The number of source paths is less than 2. ${this.usage}`);
      for (const item of [target, ...sources]) {
        if (item.status?.isDirectory !== false) {
          throw fileNotFound(
            `${item === target ? 'Target path ' : ''}${uriOf(item)} does not exist or is not file.`,
          );
        }
        if (item.fs.uri !== target.fs.uri) throw pathError(item.shown, 'Does not match target filesystem');
      }
      await target.fs.concat(
        target.path,
        sources.map((source) => source.path),
      );
    },
  },
};
