/** The text of `dfsadmin -report` and `-printTopology`. */
import { formatAddress } from '../../common/address.ts';
import type { Proxy } from '../../common/rpc/protocol.ts';
import {
  DEFAULT_RACK,
  displayName,
  transferAddress,
  type AdminState,
  type DatanodeInfo,
} from '../../hdfs/protocol/blocks.ts';
import type { ClientProtocol } from '../../hdfs/protocol/client-protocol.ts';
import type { DatanodeReportType } from '../../hdfs/protocol/cluster-methods.ts';
import { humanSize, javaDate, percent } from '../../common/stock-format.ts';

type NameNode = Proxy<ClientProtocol>;

export const NODE_LISTS: Record<string, { title: string; type: DatanodeReportType }> = {
  '-live': { title: 'Live', type: 'LIVE' },
  '-dead': { title: 'Dead', type: 'DEAD' },
  '-decommissioning': { title: 'Decommissioning', type: 'DECOMMISSIONING' },
  '-enteringmaintenance': { title: 'Entering maintenance', type: 'ENTERING_MAINTENANCE' },
  '-inmaintenance': { title: 'In maintenance', type: 'IN_MAINTENANCE' },
};

const STATE_NAMES: Record<AdminState, { inReport: string; inTopology: string }> = {
  NORMAL: { inReport: 'Normal', inTopology: 'In Service' },
  DECOMMISSION_INPROGRESS: { inReport: 'Decommission in progress', inTopology: 'Decommission In Progress' },
  DECOMMISSIONED: { inReport: 'Decommissioned', inTopology: 'Decommissioned' },
  ENTERING_MAINTENANCE: { inReport: 'Entering maintenance', inTopology: 'Entering Maintenance' },
  IN_MAINTENANCE: { inReport: 'In maintenance', inTopology: 'In Maintenance' },
};

const bytes = (count: number): string => `${count} (${humanSize(count, 'B', 2)})`;
const share = (part: number, whole: number, ofNothing = 0): string =>
  percent(whole > 0 ? part / whole : ofNothing, 2);
const nameOf = ({ id }: DatanodeInfo): string => `${formatAddress(transferAddress(id))} (${displayName(id)})`;

async function totals(namenode: NameNode): Promise<string> {
  const [{ capacity, used, remaining }, blocks, safeMode] = await Promise.all([
    namenode.getFsStats({}),
    namenode.getFsReplicatedBlockStats({}),
    namenode.setSafeMode({ action: 'GET' }),
  ]);
  return `${safeMode.result ? 'Safe mode is ON\n' : ''}Configured Capacity: ${bytes(capacity)}
Present Capacity: ${bytes(used + remaining)}
DFS Remaining: ${bytes(remaining)}
DFS Used: ${bytes(used)}
DFS Used%: ${share(used, used + remaining)}
Replicated Blocks:
\tUnder replicated blocks: ${blocks.underReplicated}
\tBlocks with corrupt replicas: ${blocks.corrupt}
\tMissing blocks: ${blocks.missing}
\tMissing blocks (with replication factor 1): ${blocks.missingWithReplicationOne}
\tLow redundancy blocks with highest priority to recover: ${blocks.highestPriority}
\tPending deletion blocks: ${blocks.pendingDeletion}
Erasure Coded Block Groups:\x20
\tLow redundancy block groups: 0
\tBlock groups with corrupt internal blocks: 0
\tMissing block groups: 0
\tLow redundancy blocks with highest priority to recover: 0
\tPending deletion blocks: 0

${'-'.repeat(49)}
`;
}

/** Tusker has no block cache, but scripts count on those lines being there. */
function describeNode(node: DatanodeInfo): string {
  const { location = DEFAULT_RACK, capacity, dfsUsed, remaining, nonDfsUsed = 0, lastBlockReportTime } = node;
  return `Name: ${nameOf(node)}
Hostname: ${displayName(node.id)}
${location === DEFAULT_RACK ? '' : `Rack: ${location}\n`}Decommission Status : ${STATE_NAMES[node.adminState].inReport}
Configured Capacity: ${bytes(capacity)}
DFS Used: ${bytes(dfsUsed)}
Non DFS Used: ${bytes(nonDfsUsed)}
DFS Remaining: ${bytes(remaining)}
DFS Used%: ${share(dfsUsed, capacity, 1)}
DFS Remaining%: ${share(remaining, capacity)}
Configured Cache Capacity: 0 (0 B)
Cache Used: 0 (0 B)
Cache Remaining: 0 (0 B)
Cache Used%: 100.00%
Cache Remaining%: 0.00%
Xceivers: ${node.xceiverCount}
Last contact: ${javaDate(node.lastUpdate)}
Last Block Report: ${lastBlockReportTime ? javaDate(lastBlockReportTime) : 'Never'}
Num of Blocks: ${node.numBlocks}


`;
}

/** With no flags, every list that is not empty. */
export async function clusterReport(namenode: NameNode, flags: ReadonlySet<string>): Promise<string> {
  let report = await totals(namenode);
  for (const [flag, { title, type }] of Object.entries(NODE_LISTS)) {
    if (flags.size > 0 && !flags.has(flag)) continue;
    const { nodes } = await namenode.getDatanodeReport({ type });
    if (nodes.length > 0 || flags.has(flag)) {
      report += `${title} datanodes (${nodes.length}):\n\n${nodes.map(describeNode).join('')}`;
    }
  }
  return report;
}

export async function topologyReport(namenode: NameNode): Promise<string> {
  const { nodes } = await namenode.getDatanodeReport({ type: 'ALL' });
  const racks = new Map<string, string>();
  for (const node of nodes) {
    const rack = node.location || DEFAULT_RACK;
    racks.set(
      rack,
      `${racks.get(rack) ?? ''}   ${nameOf(node)} ${STATE_NAMES[node.adminState].inTopology}\n`,
    );
  }
  return [...racks.keys()]
    .sort()
    .map((rack) => `Rack: ${rack}\n${racks.get(rack)}\n`)
    .join('');
}
