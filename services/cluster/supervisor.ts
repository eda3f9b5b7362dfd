import type { Configuration } from '../common/config/configuration.ts';
import { ioError } from '../common/errors.ts';
import type { Cluster, DaemonFilter } from './cluster.ts';
import { serviceName } from './containers/container-plan.ts';
import { clusterPlacements } from './containers/node.ts';
import { waitUntilReady } from './readiness.ts';
import type { Role } from './roles.ts';
import { selectDaemons, type Placement } from './topology.ts';

const COMPOSE_WAIT_MS = 15_000;

export type Action = 'start' | 'stop';

/** Whatever stands behind Hadoop's start and stop scripts. */
export interface Supervisor {
  /** As start-dfs.sh: it returns from a start once the daemons are ready. */
  everywhere(action: Action, roles: readonly Role[]): Promise<void>;
  /** As hadoop-daemon.sh. */
  one(action: Action, role: Role, host?: string): Promise<void>;
}

export function clusterSupervisor(cluster: Cluster, say: (line: string) => void): Supervisor {
  const act = async (
    action: Action,
    filter: DaemonFilter,
    start: () => Promise<Placement[]>,
  ): Promise<void> => {
    const changed = await (action === 'start' ? start() : cluster.stop(filter));
    for (const { role, host } of changed)
      say(`${host}: ${action === 'start' ? 'starting' : 'stopping'} ${role}`);
    if (changed.length === 0) say(action === 'start' ? 'Already running.' : 'Already stopped.');
  };
  return {
    everywhere(action, roles) {
      selectDaemons(cluster.placements, roles[0]);
      const filter: DaemonFilter = ({ role }) => roles.includes(role);
      return act(action, filter, () => cluster.start({}, filter));
    },
    one(action, role, host) {
      const filter = cluster.select(role, host);
      return act(action, filter, () => cluster.launch({}, filter));
    },
  };
}

/** Inside a container, which has no say over the others. */
export function composeSupervisor(conf: Configuration, say: (line: string) => void): Supervisor {
  const all = clusterPlacements(conf);
  const act = async (action: Action, daemons: readonly Placement[]): Promise<void> => {
    const services = daemons.length === all.length ? '' : ` ${daemons.map(serviceName).join(' ')}`;
    if (action === 'stop')
      throw ioError(`Compose runs the daemons. On the host, type: docker compose stop${services}`);
    try {
      await waitUntilReady(conf, daemons, { limitMs: COMPOSE_WAIT_MS, dialEach: true });
    } catch (cause) {
      const advice = `After a fault, type: tusker chaos heal. Or else, on the host: docker compose up --wait${services}`;
      throw ioError(`Compose runs the daemons. ${advice}`, { cause });
    }
    say('Already running: Compose has started the daemons.');
  };
  return {
    everywhere(action, roles) {
      selectDaemons(all, roles[0]);
      return act(
        action,
        all.filter(({ role }) => roles.includes(role)),
      );
    },
    one: (action, role, host) => act(action, selectDaemons(all, role, host)),
  };
}
