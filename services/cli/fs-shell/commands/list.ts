import { unsupported } from '../../../common/errors.ts';
import type { FileStatus } from '../../../common/fs/file-system.ts';
import { humanSize, localTime, symbolicMode } from '../../../common/stock-format.ts';
import { childrenOf, sortedByName, type Existing } from '../item.ts';
import type { Shell, ShellCommands } from '../shell.ts';

/** A recursive listing fits its columns to this many entries at a time, as Hadoop's does. */
const GROUP_SIZE = 100;

class Listing {
  /** Columns widen as entries are met, and never narrow. */
  private readonly widths = { replication: 3, owner: 0, group: 0, length: 10 };

  constructor(
    private readonly shell: Shell,
    private readonly flags: ReadonlySet<string>,
  ) {}

  async list(item: Existing): Promise<void> {
    const { flags } = this;
    if (!item.status.isDirectory || flags.has('-d')) return this.printAll([item]);
    if (flags.has('-R')) return this.listTree(item);
    const children = this.ordered(await childrenOf(item));
    if (children.length > 0 && !flags.has('-C')) this.shell.out.line(`Found ${children.length} items`);
    this.printAll(children);
  }

  private async listTree(directory: Existing): Promise<void> {
    const listed = await childrenOf(directory);
    const isOrdered = ['-t', '-S', '-r'].some((flag) => this.flags.has(flag));
    const children = isOrdered ? this.ordered(listed) : listed;
    for (let start = 0; start < children.length && !this.shell.out.closed; start += GROUP_SIZE) {
      const group = children.slice(start, start + GROUP_SIZE);
      this.widen(group);
      for (const child of group) {
        this.print(child);
        if (child.status.isDirectory) await this.shell.attempt(() => this.listTree(child));
      }
    }
  }

  private ordered(items: readonly Existing[]): Existing[] {
    const { flags } = this;
    const sorted = sortedByName(items);
    if (!flags.has('-t') && !flags.has('-S')) return flags.has('-r') ? sorted.reverse() : sorted;
    const rank = ({ status }: Existing): number => (flags.has('-t') ? this.timeOf(status) : status.length);
    const direction = flags.has('-r') ? 1 : -1;
    return sorted.sort((a, b) => direction * (rank(a) - rank(b)));
  }

  private timeOf(status: FileStatus): number {
    return this.flags.has('-u') ? status.accessTime : status.modificationTime;
  }

  private widen(items: readonly Existing[]): void {
    for (const column of ['replication', 'owner', 'group', 'length'] as const) {
      for (const { status } of items) {
        this.widths[column] = Math.max(this.widths[column], String(status[column]).length);
      }
    }
  }

  private printAll(items: readonly Existing[]): void {
    this.widen(items);
    for (const item of items) this.print(item);
  }

  private print({ status, shown }: Existing): void {
    const { flags, widths } = this;
    if (flags.has('-C')) return this.shell.out.line(shown);
    const columns = [
      (status.isDirectory ? 'd' : '-') + symbolicMode(status.permission),
      (status.isDirectory ? '-' : String(status.replication)).padStart(widths.replication),
      status.owner.padEnd(widths.owner),
      status.group.padEnd(widths.group),
      (flags.has('-h') ? humanSize(status.length) : String(status.length)).padStart(widths.length),
      localTime(this.timeOf(status)).slice(0, -3),
      flags.has('-q') ? shown.replace(/\p{C}/gu, '?') : shown,
    ];
    this.shell.out.line(columns.join(' '));
  }
}

export const listCommands: ShellCommands = {
  '-ls': {
    usage: '[-C] [-d] [-h] [-q] [-R] [-t] [-S] [-r] [-u] [<path> ...]',
    help: `List files and the contents of directories, by default of your home directory.
      The columns: permissions, replication, owner, group, bytes, date, time, path.
      -C  Print only the paths.
      -d  List a directory itself, not its contents.
      -h  Print sizes as 1.5 K or 128 M.
      -q  Print ? for characters that cannot be shown.
      -R  Go into subdirectories.
      -t  Newest first.
      -S  Largest first.
      -r  Reverse the order.
      -u  Show and sort by the time of the last access.`,
    flags: ['-C', '-d', '-h', '-q', '-R', '-t', '-S', '-r', '-u', '-e'],
    run(shell, { flags, operands }) {
      if (flags.has('-e')) throw unsupported('Tusker does not support erasure coding.');
      const listing = new Listing(shell, flags);
      return shell.walk(operands.length > 0 ? operands : ['.'], (item) => listing.list(item));
    },
  },
};
