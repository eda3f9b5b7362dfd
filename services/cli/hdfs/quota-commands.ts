import { parseSize } from '../../common/config/setting.ts';
import { LONG_MAX } from '../../common/protobuf/index.ts';
import { NO_QUOTA } from '../../hdfs/protocol/file-messages.ts';
import { UsageError } from '../fs-shell/arguments.ts';
import { requireHdfs } from '../fs-shell/backing.ts';
import type { Shell, ShellCommands } from '../fs-shell/shell.ts';

function parseQuota(text: string, least: number): number {
  if (!/^\d+[kmgtpe]?$/i.test(text) || parseSize(text) < least) {
    throw new UsageError(`"${text}" is not a valid value for a quota.`);
  }
  return parseSize(text);
}

async function setQuota(
  shell: Shell,
  patterns: readonly string[],
  { nameQuota = LONG_MAX, spaceQuota = LONG_MAX },
): Promise<void> {
  if (patterns.includes('-storageType')) throw new UsageError('Tusker does not support storage types.');
  await shell.each(await shell.expand(patterns), async (item) => {
    const { fs, path } = await requireHdfs(item);
    await fs.namenode.setQuota({ path, nameQuota, spaceQuota });
  });
}

export const quotaCommands: ShellCommands = {
  '-setQuota': {
    usage: '<quota> <dirname> ...',
    help: 'Limit how many files and directories a directory may hold, at any depth and counting itself.',
    minOperands: 2,
    run: (shell, { operands: [quota, ...paths] }) =>
      setQuota(shell, paths, { nameQuota: parseQuota(quota, 1) }),
  },
  '-clrQuota': {
    usage: '<dirname> ...',
    help: 'Lift the limit on names.',
    minOperands: 1,
    run: (shell, { operands }) => setQuota(shell, operands, { nameQuota: NO_QUOTA }),
  },
  '-setSpaceQuota': {
    usage: '<quota> <dirname> ...',
    help: `Limit the bytes under a directory, as in 50g. Every replica counts,
      and a block that is being written counts at its full size.`,
    minOperands: 2,
    run: (shell, { operands: [quota, ...paths] }) =>
      setQuota(shell, paths, { spaceQuota: parseQuota(quota, 0) }),
  },
  '-clrSpaceQuota': {
    usage: '<dirname> ...',
    help: 'Lift the limit on bytes.',
    minOperands: 1,
    run: (shell, { operands }) => setQuota(shell, operands, { spaceQuota: NO_QUOTA }),
  },
};
