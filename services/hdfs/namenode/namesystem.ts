import type { Basis } from './basis.ts';
import { BlockReports } from './blocks/block-reports.ts';
import { DataNodes } from './blocks/data-nodes.ts';
import { Membership } from './blocks/membership.ts';
import { OpenBlocks } from './blocks/open-blocks.ts';
import { Redundancy } from './blocks/redundancy.ts';
import { ReplicaMap } from './blocks/replica-map.ts';
import { SafeMode } from './blocks/safe-mode.ts';
import { Leases } from './leases.ts';

/** The NameNode's cores. Each is given only those that were made before it. */
export interface Namesystem extends Basis {
  readonly nodes: DataNodes;
  readonly replicas: ReplicaMap;
  readonly safeMode: SafeMode;
  readonly redundancy: Redundancy;
  readonly openBlocks: OpenBlocks;
  readonly reports: BlockReports;
  readonly membership: Membership;
  readonly leases: Leases;
}

export function createNamesystem(basis: Basis): Namesystem {
  const nodes = new DataNodes(basis);
  const replicas = new ReplicaMap(basis.tree.blocks, nodes);
  const safeMode = new SafeMode(basis, nodes, replicas);
  const redundancy = new Redundancy(basis, nodes, replicas, safeMode);
  const openBlocks = new OpenBlocks(basis, nodes, replicas, redundancy);
  const reports = new BlockReports(basis, replicas, safeMode, redundancy, openBlocks);
  const membership = new Membership(basis, nodes, replicas, redundancy, openBlocks);
  const leases = new Leases(basis, nodes, openBlocks);

  basis.tree.onBlockRemoved = (block) => {
    openBlocks.discard(block);
    redundancy.forget(block);
    replicas.discard(block);
  };
  safeMode.onLeave = () => redundancy.reviewAll();
  safeMode.update();
  return { ...basis, nodes, replicas, safeMode, redundancy, openBlocks, reports, membership, leases };
}

/** The work that the passing of time brings. */
export function tick({ membership, safeMode, redundancy, leases }: Namesystem): void {
  membership.buryDeadNodes();
  safeMode.update();
  if (safeMode.isOn) return;
  membership.finishDecommissions();
  redundancy.retry();
  leases.expire();
}
