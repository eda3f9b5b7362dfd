/** What runs inside a cluster's containers. */
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Configuration } from '../../common/config/configuration.ts';
import { nameServices } from '../../hdfs/settings.ts';
import { writeGeneratedSettings } from '../generated-settings.ts';
import { readHosts } from '../host-lists.ts';
import { SETTINGS_VARIABLE } from '../locations.ts';
import { waitUntilReady } from '../readiness.ts';
import type { Role } from '../roles.ts';
import { configuredFramework, MASTER_OF, placeDaemons, type Placement } from '../topology.ts';
import { MOUNTED_CONF } from './container-plan.ts';

/** In memory, so that it is gone whenever the container starts. */
export const READY_MARK = '/dev/shm/tusker-ready';

const CHECK_LIMIT_MS = 20_000;

/** Copies the user's configuration, which is read-only, and adds the cluster's own settings. */
export function configureNode(confDirectory: string): void {
  for (const name of readdirSync(MOUNTED_CONF)) {
    const [source, copy] = [join(MOUNTED_CONF, name), join(confDirectory, name)];
    if (statSync(source).isFile())
      writeFileSync(copy, readFileSync(source), { mode: statSync(source).mode | 0o600 });
  }
  const lines = (process.env[SETTINGS_VARIABLE] ?? '').matchAll(/^([^=\n]+)=(.*)$/gm);
  writeGeneratedSettings(confDirectory, Object.fromEntries([...lines].map(([, key, value]) => [key, value])));
}

/** Read from the mounted lists, so that a new worker needs no restart of the others. */
export function clusterPlacements(conf: Configuration): Placement[] {
  const nameNodes = Math.max(1, conf.get(nameServices).length);
  return placeDaemons({ ...readHosts(MOUNTED_CONF), framework: configuredFramework(conf), nameNodes });
}

/** The health check of a daemon's container, or without `role` of its host's. */
export async function checkHealth(conf: Configuration, role?: Role): Promise<void> {
  const all = clusterPlacements(conf);
  const own = all.filter(
    (daemon) => daemon.host === hostname() && (role === undefined || daemon.role === role),
  );
  // A master first waits for all its workers. Afterwards, losing some is no illness of the master's.
  const isStarting = !existsSync(READY_MARK);
  const peers = all.filter((peer) =>
    own.some(
      (daemon) =>
        MASTER_OF[daemon.role] === peer.role || (isStarting && MASTER_OF[peer.role] === daemon.role),
    ),
  );
  await waitUntilReady(conf, [...own, ...peers], { limitMs: CHECK_LIMIT_MS, dialEach: true });
  writeFileSync(READY_MARK, '');
}
