import { unsupported } from '../../../common/errors.ts';
import type { ContentSummary } from '../../../common/fs/file-system.ts';
import { humanSize, percent, table } from '../../../common/stock-format.ts';
import { isView } from '../backing.ts';
import { childrenOf } from '../item.ts';
import { OrderedWork } from '../ordered-work.ts';
import type { ShellCommands } from '../shell.ts';

const HUMAN_HELP = '-h  Print sizes as 1.5 K or 128 M.';
const SUMMARIES_AT_ONCE = 32;

const sizeFormat = (flags: ReadonlySet<string>): ((bytes: number) => string) =>
  flags.has('-h') ? (bytes) => humanSize(bytes) : String;

interface Column {
  readonly header: string;
  readonly width: number;
  readonly value: (summary: ContentSummary) => number | string;
}

const QUOTA_COLUMNS: Column[] = [
  { header: 'QUOTA', width: 12, value: ({ nameQuota }) => (nameQuota > 0 ? nameQuota : 'none') },
  {
    header: 'REM_QUOTA',
    width: 15,
    value: ({ nameQuota, directoryCount, fileCount }) =>
      nameQuota > 0 ? nameQuota - directoryCount - fileCount : 'inf',
  },
  { header: 'SPACE_QUOTA', width: 15, value: ({ spaceQuota }) => (spaceQuota >= 0 ? spaceQuota : 'none') },
  {
    header: 'REM_SPACE_QUOTA',
    width: 15,
    value: ({ spaceQuota, spaceConsumed }) => (spaceQuota >= 0 ? spaceQuota - spaceConsumed : 'inf'),
  },
];

const COUNT_COLUMNS: Column[] = [
  { header: 'DIR_COUNT', width: 12, value: (summary) => summary.directoryCount },
  { header: 'FILE_COUNT', width: 12, value: (summary) => summary.fileCount },
  { header: 'CONTENT_SIZE', width: 18, value: (summary) => summary.length },
];

const UNSUPPORTED_COUNTS = { '-t': 'storage types', '-e': 'erasure coding', '-s': 'snapshots' };

export const spaceCommands: ShellCommands = {
  '-count': {
    usage: '[-q] [-u] [-h] [-v] <path> ...',
    help: `Count the directories, files and bytes under each path.
      -q  Print the quotas on names and on space first, each with what is left of it.
      -u  Print only the quotas.
      ${HUMAN_HELP}
      -v  Print a header.`,
    flags: ['-q', '-u', '-h', '-v', '-x', ...Object.keys(UNSUPPORTED_COUNTS)],
    minOperands: 1,
    run(shell, { flags, operands }) {
      for (const [flag, feature] of Object.entries(UNSUPPORTED_COUNTS)) {
        if (flags.has(flag)) throw unsupported(`Tusker does not support ${feature}.`);
      }
      const size = sizeFormat(flags);
      const columns = flags.has('-u')
        ? QUOTA_COLUMNS
        : [...(flags.has('-q') ? QUOTA_COLUMNS : []), ...COUNT_COLUMNS];
      const printRow = (cellOf: (column: Column) => number | string, name: string): void => {
        const cells = columns.map((column) => {
          const cell = cellOf(column);
          return (typeof cell === 'number' ? size(cell) : cell).padStart(column.width);
        });
        shell.out.line([...cells, name].join(' '));
      };
      if (flags.has('-v')) printRow((column) => column.header, 'PATHNAME');
      return shell.walk(operands, async ({ fs, path, shown }) => {
        const summary = await fs.contentSummary(path);
        printRow((column) => column.value(summary), shown);
      });
    },
  },

  '-du': {
    usage: '[-s] [-h] [-v] <path> ...',
    help: `Print the size of each entry of a directory, then the space that all its replicas take.
      -s  Print one total for each path.
      ${HUMAN_HELP}
      -v  Print a header.`,
    // -x leaves out snapshots, of which there are none.
    flags: ['-s', '-h', '-v', '-x'],
    async run(shell, { flags, operands }) {
      const size = sizeFormat(flags);
      const rows: string[][] = [];
      const work = new OrderedWork(shell, SUMMARIES_AT_ONCE);
      await shell.walk(operands.length > 0 ? operands : ['.'], async (item) => {
        const entries = item.status.isDirectory && !flags.has('-s') ? await childrenOf(item) : [item];
        for (const { fs, path, shown } of entries) {
          await work.start(
            1,
            () => fs.contentSummary(path),
            ({ length, spaceConsumed }) => rows.push([size(length), size(spaceConsumed), shown]),
          );
        }
        await work.drain();
      });
      if (flags.has('-v') && rows.length > 0) {
        rows.unshift(['SIZE', 'DISK_SPACE_CONSUMED_WITH_ALL_REPLICAS', 'FULL_PATH_NAME']);
      }
      for (const line of table(rows)) shell.out.line(line);
    },
  },

  '-df': {
    usage: '[-h] [<path> ...]',
    help: `Print the capacity, used space and free space of file systems.
      ${HUMAN_HELP}`,
    flags: ['-h'],
    async run(shell, { flags, operands }) {
      const size = sizeFormat(flags);
      const rows = [['Filesystem', 'Size', 'Used', 'Available', 'Use%', 'Mounted on']];
      let onlyMounts = true;
      await shell.walk(operands.length > 0 ? operands : ['/'], async (item) => {
        onlyMounts &&= isView(item.fs);
        const mounts = isView(item.fs)
          ? item.fs.mountsAt(item.path)
          : [{ mountPoint: '/', target: item.fs.uri.replace(/\/\/$/, '///') }];
        for (const { mountPoint, target } of mounts) {
          const { capacity, used, remaining } = await item.fs.spaceUsage(
            isView(item.fs) ? mountPoint : item.path,
          );
          rows.push([
            target,
            size(capacity),
            size(used),
            size(remaining),
            percent(used / capacity, 0),
            mountPoint,
          ]);
        }
      });
      if (rows.length === 1) return;
      const visible = onlyMounts ? rows : rows.map((row) => row.slice(0, -1));
      for (const line of table(visible, [1, 2, 3, 4])) shell.out.line(line);
    },
  },
};
