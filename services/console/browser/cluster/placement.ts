import type { NodeOverview, Overview } from '../../../hdfs/protocol/inspection-protocol.ts';
import type { Compute, Worker } from '../../views.ts';
import type { Process } from '../faults.tsx';

/** One daemon, with what its master and its process table each say of it. */
export interface Placed {
  readonly role: string;
  readonly host: string;
  readonly process?: Process['state'];
  readonly node?: NodeOverview;
  readonly worker?: Worker;
}

export function placeDaemons(
  storage?: Overview,
  compute?: Compute,
  processes: readonly Process[] = [],
): Placed[] {
  const placed = new Map<string, Placed>();
  const add = (daemon: Placed): void => {
    const key = `${daemon.role}@${daemon.host}`;
    placed.set(key, { ...placed.get(key), ...daemon });
  };
  const [masterRole, workerRole] =
    compute?.framework === 'yarn' ? ['resourcemanager', 'nodemanager'] : ['jobtracker', 'tasktracker'];

  for (const { role, host, state } of processes) add({ role, host, process: state });
  if (storage) add({ role: 'namenode', host: storage.name });
  if (compute?.masterHost && processes.length === 0) {
    const isLoopback = /^(127\.|localhost$)/.test(compute.masterHost);
    add({ role: masterRole, host: isLoopback && storage ? storage.name : compute.masterHost });
  }
  for (const node of storage?.nodes ?? []) add({ role: 'datanode', host: node.name, node });
  // A node that has come back on another port is listed twice, and the live entry must win.
  const workers = (compute?.workers ?? []).toSorted((a, b) => Number(b.isLost) - Number(a.isLost));
  for (const worker of workers) add({ role: workerRole, host: worker.host, worker });
  return [...placed.values()];
}
