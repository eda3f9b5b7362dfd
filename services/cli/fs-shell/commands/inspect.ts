import { access, constants } from 'node:fs/promises';
import { accessDenied, systemCodeOf } from '../../../common/errors.ts';
import type { FileStatus } from '../../../common/fs/file-system.ts';
import { baseName } from '../../../common/fs/path.ts';
import { symbolicMode, utcTime } from '../../../common/stock-format.ts';
import { UsageError } from '../arguments.ts';
import { backingOf, isHdfs, isView } from '../backing.ts';
import { existing, type Existing } from '../item.ts';
import type { ShellCommands } from '../shell.ts';

const STAT_FIELDS: Record<string, ((status: FileStatus) => string | number) | undefined> = {
  a: (status) => status.permission.toString(8),
  A: (status) => symbolicMode(status.permission),
  b: (status) => status.length,
  F: (status) => (status.isDirectory ? 'directory' : 'regular file'),
  g: (status) => status.group,
  n: (status) => baseName(status.path),
  o: (status) => status.blockSize,
  r: (status) => status.replication,
  u: (status) => status.owner,
  x: (status) => utcTime(status.accessTime),
  X: (status) => status.accessTime,
  y: (status) => utcTime(status.modificationTime),
  Y: (status) => status.modificationTime,
};

/** `right` is one of the rwx bits, which HDFS and POSIX number alike. */
async function isAllowed(item: Existing, right: number): Promise<boolean> {
  const { fs, path } = await backingOf(item);
  if (isView(fs)) return (item.status.permission & right) !== 0;
  try {
    await (isHdfs(fs) ? fs.namenode.checkAccess({ path, access: right }) : access(path, right));
    return true;
  } catch (error) {
    if (accessDenied.is(error) || systemCodeOf(error)) return false;
    throw error;
  }
}

const TESTS: Record<string, (item: Existing) => boolean | Promise<boolean>> = {
  '-e': () => true,
  '-d': ({ status }) => status.isDirectory,
  '-f': ({ status }) => !status.isDirectory,
  '-s': ({ status }) => status.length > 0,
  '-z': ({ status }) => status.length === 0,
  '-r': (item) => isAllowed(item, constants.R_OK),
  '-w': (item) => isAllowed(item, constants.W_OK),
};

export const inspectCommands: ShellCommands = {
  '-stat': {
    usage: '[-R] [format] <path> ...',
    help: `Print facts about paths. The default format is %y.
      %n name   %F type   %b bytes   %o block size   %r replication
      %u owner   %g group   %a permissions in octal   %A permissions as letters
      %y modified, in UTC   %Y the same in milliseconds   %x and %X last accessed`,
    flags: ['-R'],
    minOperands: 1,
    run(shell, { flags, operands }) {
      const [format, ...patterns] = operands[0].includes('%') ? operands : ['%y', ...operands];
      if (patterns.length === 0) throw new UsageError('Not enough arguments: expected 1 but got 0');
      const print = ({ status }: Existing): void =>
        shell.out.line(
          format.replace(/%(.?)/gs, (_, letter: string) => String(STAT_FIELDS[letter]?.(status) ?? letter)),
        );
      return shell.walk(patterns, print, flags.has('-R'));
    },
  },

  '-test': {
    usage: '-[defswrz] <path>',
    help: `Exit with 0 if the path passes the test, and with 1 if not.
      -e  It exists.
      -d  It is a directory.
      -f  It is a file.
      -s  It has a length above zero.
      -z  It has a length of zero.
      -r  You may read it.
      -w  You may write to it.`,
    flags: Object.keys(TESTS),
    minOperands: 1,
    maxOperands: 1,
    async run(shell, { flags, operands }) {
      if (flags.size !== 1)
        throw new UsageError(flags.size ? 'Only one test flag is allowed' : 'No test flag given');
      const [flag] = flags;
      await shell.each(await shell.expand(operands), async (item) => {
        if (!item.status || !(await TESTS[flag](existing(item)))) shell.exitCode = 1;
      });
    },
  },
};
