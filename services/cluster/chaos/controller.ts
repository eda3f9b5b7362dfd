import { ioError } from '../../common/errors.ts';
import type { Cluster } from '../cluster.ts';
import { among } from '../topology.ts';
import { describeDone, perform, statusOf, type ChaosStatus } from './perform.ts';
import type { ChaosRequest } from './requests.ts';
import { processSite } from './sites/process-site.ts';
import type { Site } from './sites/site.ts';
import { findTarget } from './targets.ts';

export interface Controller {
  perform(request: ChaosRequest): Promise<string>;
  status(): Promise<ChaosStatus>;
}

export function siteController(site: Site): Controller {
  return { perform: (request) => perform(site, request), status: () => statusOf(site) };
}

/** From outside, containers are killed and started through Docker. The first master's shell does the rest. */
function dockerController(cluster: Cluster): Controller {
  const inShell = async (...args: string[]): Promise<string> => {
    const { code, stdout, stderr } = await cluster.runOnMaster(['tusker', 'chaos', ...args]);
    if (code !== 0) throw ioError(stderr.trim());
    return stdout.trim();
  };
  return {
    async perform(request) {
      if (request.action === 'kill' || request.action === 'restart') {
        const chosen = findTarget(cluster.placements, request.target);
        const killed = await cluster.stop(among(chosen), 'SIGKILL');
        if (request.action === 'kill')
          return killed.length > 0 ? describeDone('kill', killed) : `${request.target} is down.`;
        await cluster.launch({}, among(chosen));
        return describeDone('restart', chosen);
      }
      if (request.action === 'heal') await cluster.launch();
      return inShell('request', JSON.stringify(request));
    },
    status: async () => JSON.parse(await inShell('status', '--json')) as ChaosStatus,
  };
}

export async function clusterController(cluster: Cluster): Promise<Controller> {
  return cluster.isInContainers ? dockerController(cluster) : siteController(await processSite(cluster));
}
