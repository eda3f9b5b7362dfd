import { parseAddress, type Address } from '../../common/address.ts';
import { sleep } from '../../common/platform/clock.ts';
import { RpcClient } from '../../common/rpc/client.ts';
import type { Proxy } from '../../common/rpc/protocol.ts';
import { displayName, ipcAddress } from '../../hdfs/protocol/blocks.ts';
import type { ClientProtocol } from '../../hdfs/protocol/client-protocol.ts';
import type { SafeModeAction } from '../../hdfs/protocol/cluster-methods.ts';
import { clientDatanodeProtocol, replicaProtocol } from '../../hdfs/protocol/datanode-services.ts';
import { UsageError, type Arguments } from '../fs-shell/arguments.ts';
import { requireHdfs } from '../fs-shell/backing.ts';
import { GENERAL_FAILURE, lacking, tableProgram } from '../fs-shell/program.ts';
import type { Shell, ShellCommand, ShellCommands } from '../fs-shell/shell.ts';
import { clusterReport, NODE_LISTS, topologyReport } from './cluster-report.ts';
import { quotaCommands } from './quota-commands.ts';

const SCAN_TIMEOUT_MS = 24 * 3_600_000;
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

async function withDataNode<T>(
  shell: Shell,
  address: Address,
  call: (rpc: RpcClient) => Promise<T>,
): Promise<T> {
  const rpc = new RpcClient({ ...shell.fileSystems.context, address, peerName: 'the DataNode' });
  return call(rpc).finally(() => rpc.close());
}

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

  '-triggerBlockReport': {
    usage: '[-incremental] <datanode_host:ipc_port>',
    help: 'Have a DataNode report its blocks now: all of them, or only the recent changes.',
    flags: ['-incremental'],
    minOperands: 1,
    maxOperands: 1,
    async run(shell, { flags, operands: [address] }) {
      const incremental = flags.has('-incremental');
      await withDataNode(shell, parseAddress(address), (rpc) =>
        rpc.proxy(clientDatanodeProtocol).triggerBlockReport({ incremental }),
      );
      shell.out.line(`Triggering ${incremental ? 'an incremental' : 'a full'} block report on ${address}.`);
    },
  },
  '-scanBlocks': asking(
    {
      usage: '',
      help: 'Have every live DataNode check all its replicas now, and report the damaged ones for repair.',
    },
    async (namenode, _args, shell) => {
      const { nodes } = await namenode.getDatanodeReport({ type: 'LIVE' });
      const scans = nodes.map(({ id }) =>
        withDataNode(shell, ipcAddress(id), async (rpc) => {
          const { scanned, damaged } = await rpc
            .proxy(replicaProtocol)
            .scanBlocks({}, { timeoutMs: SCAN_TIMEOUT_MS });
          return `${displayName(id)}: ${scanned} replicas scanned, ${damaged} damaged\n`;
        }),
      );
      return (await Promise.all(scans)).join('');
    },
  ),
  ...quotaCommands,
};

const LACKING = {
  snapshots: '-allowSnapshot -disallowSnapshot -provisionSnapshotTrash',
  'upgrade commands': '-upgrade -finalizeUpgrade -rollingUpgrade',
  'changing the settings of a running daemon': `-reconfig -refresh -refreshCallQueue -refreshNamenodes
    -refreshServiceAcl -refreshSuperUserGroupsConfiguration -refreshUserToGroupsMappings -restoreFailedStorage
    -setBalancerBandwidth -getBalancerBandwidth`,
  'this command to a single DataNode': `-deleteBlockPool -evictWriters -getDatanodeInfo -getVolumeReport
    -shutdownDatanode`,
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
