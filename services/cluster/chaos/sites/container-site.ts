import { lookup } from 'node:dns/promises';
import { accessSync, constants } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Configuration } from '../../../common/config/configuration.ts';
import { connectFailed, illegalArgument, ioError } from '../../../common/errors.ts';
import { serviceName } from '../../containers/container-plan.ts';
import { clusterPlacements } from '../../containers/node.ts';
import { waitUntilListening } from '../../readiness.ts';
import { describeDaemon } from '../../roles.ts';
import type { Placement } from '../../topology.ts';
import { MOUNTED_FAULTS } from '../faults-directory.ts';
import { keeperPort, type DaemonState } from '../keeper-protocol.ts';
import { hostsOf } from '../targets.ts';
import { issueToken } from '../token.ts';
import type { Site } from './site.ts';

const LOOK_LIMIT_MS = 5000;
const ORDER_LIMIT_MS = 30_000;

async function askKeeper(daemon: Placement, init: RequestInit): Promise<{ state: DaemonState }> {
  const response = await fetch(`http://${daemon.host}:${keeperPort(daemon.role)}/`, init).catch(
    (cause: unknown) => {
      const remedy = `On the host, type: docker compose up --wait ${serviceName(daemon)}`;
      throw connectFailed(`${describeDaemon(daemon)} has no running container. ${remedy}`, { cause });
    },
  );
  const body = (await response.json()) as { state: DaemonState; error: string };
  if (!response.ok) throw ioError(body.error);
  return body;
}

function ownToken(master: string): string {
  try {
    accessSync(MOUNTED_FAULTS, constants.W_OK);
  } catch (cause) {
    throw illegalArgument(`Only the shell on ${master} can cause faults`, { cause });
  }
  return issueToken(MOUNTED_FAULTS, join(homedir(), '.tusker', 'chaos-token'));
}

/** From inside a container. Outside the first master's shell, the caller must bring the token. */
export function containerSite(conf: Configuration, givenToken?: string): Site {
  const placements = clusterPlacements(conf);
  const token = (): string => givenToken ?? ownToken(placements[0].host);
  const stateOf = (daemon: Placement): Promise<DaemonState> =>
    askKeeper(daemon, { signal: AbortSignal.timeout(LOOK_LIMIT_MS) }).then(
      ({ state }) => state,
      () => 'down',
    );
  return {
    conf,
    placements,
    faultsDirectory: MOUNTED_FAULTS,
    token,
    observe: () =>
      Promise.all(
        placements.map(async (each) => ({ role: each.role, host: each.host, state: await stateOf(each) })),
      ),
    async order(daemons, order) {
      const headers = { Authorization: `Bearer ${token()}` };
      const init = {
        method: 'POST',
        headers,
        body: JSON.stringify(order),
        signal: AbortSignal.timeout(ORDER_LIMIT_MS),
      };
      await Promise.all(daemons.map((daemon) => askKeeper(daemon, init)));
      if (order.action === 'start') await waitUntilListening(conf, daemons);
    },
    async locateNodes() {
      const hosts = hostsOf(placements);
      // A node whose container is down has no address, and keeps to its own side of a cut when it is back.
      const found = await Promise.allSettled(
        hosts.map(async (host) => [(await lookup(host, 4)).address, host] as const),
      );
      return Object.fromEntries(found.flatMap((each) => (each.status === 'fulfilled' ? [each.value] : [])));
    },
  };
}
