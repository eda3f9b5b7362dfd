import { parseSize } from '../../common/config/setting.ts';
import { sleep } from '../../common/platform/clock.ts';
import { LONG_MAX } from '../../common/protobuf/index.ts';
import type { Proxy } from '../../common/rpc/protocol.ts';
import type { ClientProtocol } from '../../hdfs/protocol/client-protocol.ts';
import type { SafeModeAction } from '../../hdfs/protocol/cluster-methods.ts';
import { NO_QUOTA } from '../../hdfs/protocol/file-messages.ts';
import { UsageError, type Arguments } from '../fs-shell/arguments.ts';
import { requireHdfs } from '../fs-shell/backing.ts';
import { GENERAL_FAILURE, lacking, tableProgram } from '../fs-shell/program.ts';
import type { Shell, ShellCommand, ShellCommands } from '../fs-shell/shell.ts';
import { clusterReport, NODE_LISTS, topologyReport } from './cluster-report.ts';

const SAFE_MODE_POLL_MS = 100;
const SAFE_MODE_ACTIONS = new Map<string, SafeModeAction>([
  ['enter', 'ENTER'],
  ['leave', 'LEAVE'],
  ['get', 'GET'],
  ['wait', 'GET'],
  ['forceexit', 'FORCE_EXIT'],
]);

type Request = (namenode: Proxy<ClientProtocol>, args: Arguments, shell: Shell) => Promise<string>;

/** A command that asks the default NameNode something, and prints the answer. */
function asking(description: Omit<ShellCommand, 'run'>, request: Request): ShellCommand {
  return {
    maxOperands: 0,
    ...description,
    async run(shell, args) {
      const { fs } = await requireHdfs(await shell.fileSystems.resolve('/'));
      shell.out.text(await request(fs.namenode, args, shell));
    },
  };
}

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

const listOpenFiles: Request = async (namenode, { flags, values }) => {
  const row = (host: string, client: string, path: string): string =>
    `${host.padEnd(20)}\t${client.padEnd(20)}\t${path}\n`;
  const type = flags.has('-blockingDecommission') ? 'BLOCKING_DECOMMISSION' : 'ALL_OPEN_FILES';
  let text = row('Client Host', 'Client Name', 'Open File Path');
  for (let afterFileId = 0, more = true; more;) {
    const page = await namenode.listOpenFiles({
      afterFileId,
      types: [type],
      path: values.get('-path') || '/',
    });
    for (const file of page.files) {
      text += row(file.clientMachine, file.clientName, file.path.padStart(20));
      afterFileId = file.fileId;
    }
    more = page.hasMore;
  }
  return text;
};

const commands: ShellCommands = {
  '-report': asking(
    {
      usage: '[-live] [-dead] [-decommissioning]',
      help: 'Print the capacity and health of the file system, then its DataNodes, or only those in the given states.',
      flags: Object.keys(NODE_LISTS),
    },
    (namenode, { flags }) => clusterReport(namenode, flags),
  ),
  '-printTopology': asking({ usage: '', help: 'Print the DataNodes of each rack.' }, topologyReport),
  '-safemode': asking(
    {
      usage: 'enter | leave | get | wait | forceExit',
      help: 'In safe mode the file system can be read but not changed. "wait" returns once it is off.',
      minOperands: 1,
      maxOperands: 1,
    },
    async (namenode, { operands }, shell) => {
      const word = operands[0].toLowerCase();
      const action = SAFE_MODE_ACTIONS.get(word);
      if (!action)
        throw new UsageError(`Unknown action ${operands[0]}`, { word, known: [...SAFE_MODE_ACTIONS.keys()] });
      for (;;) {
        const { result: isOn } = await namenode.setSafeMode({ action });
        if (!isOn || word !== 'wait') return `Safe mode is ${isOn ? 'ON' : 'OFF'}\n`;
        await sleep(shell.clock, SAFE_MODE_POLL_MS);
      }
    },
  ),
  '-saveNamespace': asking(
    { usage: '', help: 'Write a new fsimage. The NameNode must be in safe mode.' },
    async (namenode) =>
      (await namenode.saveNamespace({})).saved
        ? 'Save namespace successful\n'
        : 'No extra checkpoint has been made\n',
  ),
  '-rollEdits': asking(
    { usage: '', help: 'Close the current edit log segment and start another.' },
    async (namenode) => {
      const { newSegmentTxId } = await namenode.rollEdits({});
      return `Successfully rolled edit logs.\nNew segment starts at txid ${newSegmentTxId}\n`;
    },
  ),
  '-refreshNodes': asking(
    {
      usage: '',
      help: 'Read dfs.hosts and dfs.hosts.exclude again, and decommission the nodes that are excluded.',
    },
    (namenode) => namenode.refreshNodes({}).then(() => 'Refresh nodes successful\n'),
  ),
  '-listOpenFiles': asking(
    {
      usage: '[-blockingDecommission] [-path <path>]',
      help: 'List the files that are being written, and by whom.',
      flags: ['-blockingDecommission'],
      valued: ['-path'],
    },
    listOpenFiles,
  ),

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

const LACKING = {
  snapshots: '-allowSnapshot -disallowSnapshot -provisionSnapshotTrash',
  'upgrade commands': '-upgrade -finalizeUpgrade -rollingUpgrade',
  'changing the settings of a running daemon': `-reconfig -refresh -refreshCallQueue -refreshNamenodes
    -refreshServiceAcl -refreshSuperUserGroupsConfiguration -refreshUserToGroupsMappings -restoreFailedStorage
    -setBalancerBandwidth -getBalancerBandwidth`,
  'commands to a single DataNode': `-deleteBlockPool -evictWriters -getDatanodeInfo -getVolumeReport
    -shutdownDatanode -triggerBlockReport`,
  'this command: use "hdfs fsck" and "hdfs oiv"': '-metasave -fetchImage',
};

export const command = tableProgram({
  name: 'hdfs dfsadmin',
  commands,
  unlisted: Object.fromEntries(
    Object.entries(LACKING).flatMap(([feature, names]) =>
      names.split(/\s+/).map((name) => [name, lacking(feature)]),
    ),
  ),
  failureCode: GENERAL_FAILURE,
});
