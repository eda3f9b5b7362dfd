import { ioError, messageOf } from '../../../common/errors.ts';
import { sleep } from '../../../common/platform/clock.ts';
import { symbolicMode } from '../../../common/stock-format.ts';
import { UsageError, wholeNumber, type Arguments } from '../arguments.ts';
import { backingOf, isHdfs } from '../backing.ts';
import type { Existing } from '../item.ts';
import { parseModeChange } from '../mode.ts';
import type { Shell, ShellCommands } from '../shell.ts';

const NAME = '[-+_./@a-zA-Z0-9]+';
const RECURSIVE_HELP = '-R  Also everything inside a directory.';
const REPLICATION_POLL_MS = 200;
const POLLS_PER_DOT = 50;

async function changing(what: string, item: Existing, change: Promise<void>): Promise<void> {
  await change.catch((cause: unknown) => {
    throw ioError(`changing ${what} of '${item.shown}': ${messageOf(cause)}`, { cause });
  });
}

function changeOwnership(
  shell: Shell,
  { flags, operands }: Arguments,
  owner?: string,
  group?: string,
): Promise<void> {
  const visit = async (item: Existing): Promise<void> => {
    // Only the superuser may set an owner, even to what it already is.
    const names = {
      owner: owner === item.status.owner ? undefined : owner,
      group: group === item.status.group ? undefined : group,
    };
    if (names.owner ?? names.group) await changing('ownership', item, item.fs.setOwner(item.path, names));
  };
  return shell.walk(operands.slice(1), visit, flags.has('-R'));
}

/** Hadoop would wait for ever. */
async function refuseUnreachable(item: Existing, replication: number): Promise<void> {
  const { fs } = await backingOf(item);
  const copies = isHdfs(fs) ? (await fs.namenode.getDatanodeReport({ type: 'ALL' })).nodes.length : 1;
  if (replication > copies) {
    throw ioError(
      `${item.shown} cannot reach ${replication} replicas with ${copies} DataNodes, so -w would never end`,
    );
  }
}

async function awaitReplication(shell: Shell, item: Existing, replication: number): Promise<void> {
  const isReached = async (): Promise<boolean> =>
    (await item.fs.blockLocations(item.path)).every(({ hosts }) => hosts.length === replication);
  if (!(await isReached())) await refuseUnreachable(item, replication);
  shell.out.text(`Waiting for ${item.shown} ...`);
  for (let polls = 1; !(await isReached()); polls++) {
    if (polls % POLLS_PER_DOT === 0) shell.out.text('.');
    await sleep(shell.clock, REPLICATION_POLL_MS);
  }
  shell.out.line(' done');
}

export const attributeCommands: ShellCommands = {
  '-chmod': {
    usage: '[-R] <MODE[,MODE]... | OCTALMODE> PATH...',
    help: `Change permissions. A mode is octal, as 755 or 1777, or symbolic, as u+x,go-w.
      ${RECURSIVE_HELP}`,
    flags: ['-R'],
    dashedOperands: true,
    minOperands: 2,
    run(shell, { flags, operands: [mode, ...patterns] }) {
      const change = parseModeChange(mode);
      const visit = async (item: Existing): Promise<void> => {
        const { permission, isDirectory } = item.status;
        const changed = change(permission, isDirectory);
        if (changed !== permission)
          await changing('permissions', item, item.fs.setPermission(item.path, changed));
      };
      return shell.walk(patterns, visit, flags.has('-R'));
    },
  },

  '-chown': {
    usage: '[-R] [OWNER][:[GROUP]] PATH...',
    help: `Change the owner, the group or both. Only the superuser can change an owner.
      ${RECURSIVE_HELP}`,
    flags: ['-R'],
    minOperands: 2,
    run(shell, args) {
      const [names] = args.operands;
      const match = new RegExp(`^(${NAME})?(?::(${NAME})?)?$`).exec(names.trim());
      if (!match) throw new UsageError(`'${names}' does not match expected pattern for [owner][:group].`);
      const [, owner, group] = match;
      if (!owner && !group) throw new UsageError(`'${names}' does not specify owner or group.`);
      return changeOwnership(shell, args, owner, group);
    },
  },

  '-chgrp': {
    usage: '[-R] GROUP PATH...',
    help: `Change the group.
      ${RECURSIVE_HELP}`,
    flags: ['-R'],
    minOperands: 2,
    run(shell, args) {
      const group = args.operands[0].trim();
      if (!new RegExp(`^${NAME}$`).test(group)) {
        throw new UsageError(`'${group}' does not match expected pattern for group`);
      }
      return changeOwnership(shell, args, undefined, group);
    },
  },

  '-getfacl': {
    usage: '[-R] <path>',
    help: `Print the owner, group and permissions in the form of an access control list.
      ${RECURSIVE_HELP}`,
    flags: ['-R'],
    minOperands: 1,
    maxOperands: 1,
    run(shell, { flags, operands }) {
      const visit = ({ shown, status: { owner, group, permission } }: Existing): void => {
        const special = /[tT]$/.exec(symbolicMode(permission));
        const [user, members, others] = symbolicMode(permission & 0o777).match(/.../g)!;
        shell.out.line(`# file: ${shown}\n# owner: ${owner}\n# group: ${group}`);
        if (special) shell.out.line(`# flags: --${special[0]}`);
        shell.out.line(`user::${user}\ngroup::${members}\nother::${others}\n`);
      };
      return shell.walk(operands, visit, flags.has('-R'));
    },
  },

  '-setrep': {
    usage: '[-R] [-w] <rep> <path> ...',
    help: `Set how many replicas a file has, or every file inside a directory.
      -w  Wait until each block has that many.
      -R  Changes nothing: directories are always entered.`,
    flags: ['-R', '-w'],
    minOperands: 2,
    async run(shell, { flags, operands: [count, ...patterns] }) {
      const replication = wholeNumber(count, 'replication', 1);
      const awaited: Existing[] = [];
      const visit = async (item: Existing): Promise<void> => {
        if (item.status.isDirectory) return;
        if (!(await item.fs.setReplication(item.path, replication))) {
          throw ioError(`Could not set replication for: ${item.shown}`);
        }
        shell.out.line(`Replication ${replication} set: ${item.shown}`);
        if (flags.has('-w')) awaited.push(item);
      };
      await shell.walk(patterns, visit, true);
      await shell.each(awaited, (item) => awaitReplication(shell, item, replication));
    },
  },
};
