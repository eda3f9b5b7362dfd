import { join } from 'node:path';
import type { Cluster } from '../../cluster.ts';
import type { DaemonStatus } from '../../driver.ts';
import { PORTS } from '../../ports.ts';
import { endProcess } from '../../processes/background.ts';
import { among } from '../../topology.ts';
import { damageReplica } from '../damage-replica.ts';
import { FAULTS_DIRECTORY } from '../faults-directory.ts';
import type { Order } from '../keeper-protocol.ts';
import { killProcess, pauseProcess, resumeProcess, stateOf } from '../signals.ts';
import { issueToken } from '../token.ts';
import type { Site } from './site.ts';

const SIGNALS = { kill: killProcess, pause: pauseProcess, resume: resumeProcess };

async function carryOut(order: Order, { pid, dataDir }: DaemonStatus): Promise<void> {
  if ('blockId' in order) await damageReplica(dataDir, order.blockId, order.action);
  else if (order.action !== 'start' && pid !== undefined) {
    SIGNALS[order.action](pid);
    if (order.action === 'kill') await endProcess(pid, 'SIGKILL');
  }
}

export async function processSite(cluster: Cluster): Promise<Site> {
  const conf = await cluster.configuration();
  const faultsDirectory = join(cluster.directory, FAULTS_DIRECTORY);
  return {
    conf,
    faultsDirectory,
    placements: cluster.placements,
    token: () => issueToken(faultsDirectory, join(faultsDirectory, 'token')),
    observe: async () =>
      (await cluster.status()).map(({ role, host, pid }) => ({ role, host, state: stateOf(pid) })),
    async order(daemons, order) {
      const isChosen = among(daemons);
      if (order.action === 'start') await cluster.launch({}, isChosen);
      else await Promise.all((await cluster.status()).filter(isChosen).map((each) => carryOut(order, each)));
    },
    locateNodes() {
      const entries = cluster.placements.flatMap((daemon) =>
        PORTS[daemon.role].map(({ name }) => [cluster.addressOf(daemon, name, conf)!, daemon.host] as const),
      );
      return Promise.resolve(Object.fromEntries(entries));
    },
  };
}
