import type { Beans } from '../../../common/http/daemon-web.ts';
import { HADOOP_VERSION } from '../../../common/version.ts';
import type { NodeOverview, Overview } from '../../protocol/inspection-protocol.ts';
import type { Identity } from '../storage/name-storage.ts';

/** As in Hadoop, a list of nodes is JSON inside a string. */
function nodeList(nodes: readonly NodeOverview[], now: number): string {
  const entries = nodes.map(({ name, heardAt, capacity, used, remaining, replicas }) => {
    const lastContact = Math.floor((now - heardAt) / 1000);
    return [name, { lastContact, capacity, used, remaining, numBlocks: replicas }];
  });
  return JSON.stringify(Object.fromEntries(entries));
}

export function nameNodeBeans(overview: Overview, { clusterId, poolId }: Identity, now: number): Beans {
  const { nodes, safeMode } = overview;
  const live = nodes.filter(({ liveness }) => liveness !== 'dead');
  const dead = nodes.filter(({ liveness }) => liveness === 'dead');
  const total = (figure: 'capacity' | 'used' | 'remaining'): number =>
    live.reduce((sum, node) => sum + (node.adminState === 'NORMAL' ? node[figure] : 0), 0);
  const shared = {
    NumLiveDataNodes: live.length,
    NumDeadDataNodes: dead.length,
    NumStaleDataNodes: live.filter(({ liveness }) => liveness === 'stale').length,
    NumDecommissioningDataNodes: live.filter((node) => node.adminState === 'DECOMMISSION_INPROGRESS').length,
    CapacityTotal: total('capacity'),
    CapacityUsed: total('used'),
    CapacityRemaining: total('remaining'),
    FilesTotal: overview.files + overview.directories,
    BlocksTotal: overview.blocks,
    UnderReplicatedBlocks: overview.underReplicated,
    LowRedundancyBlocks: overview.underReplicated,
  };
  return {
    'service=NameNode,name=FSNamesystem': {
      'tag.HAState': 'active',
      ...shared,
      CorruptBlocks: overview.corrupt,
      MissingBlocks: overview.missing,
      LastWrittenTransactionId: overview.lastTxid,
      TransactionsSinceLastCheckpoint: overview.lastTxid - overview.imageTxid,
      LastCheckpointTime: overview.checkpointedAt,
    },
    'service=NameNode,name=FSNamesystemState': {
      FSState: safeMode === undefined ? 'Operational' : 'safeMode',
      ...shared,
    },
    'service=NameNode,name=NameNodeStatus': { State: 'active', NNRole: 'NameNode', SecurityEnabled: false },
    'service=NameNode,name=NameNodeInfo': {
      Safemode: safeMode === undefined ? '' : `Safe mode is ON. ${safeMode}`,
      SoftwareVersion: HADOOP_VERSION,
      ClusterId: clusterId,
      BlockPoolId: poolId,
      Total: shared.CapacityTotal,
      Used: shared.CapacityUsed,
      Free: shared.CapacityRemaining,
      TotalBlocks: overview.blocks,
      NumberOfMissingBlocks: overview.missing,
      LiveNodes: nodeList(live, now),
      DeadNodes: nodeList(dead, now),
    },
  };
}
