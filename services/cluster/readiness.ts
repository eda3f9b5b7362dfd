import { setTimeout as delay } from 'node:timers/promises';
import type { Configuration } from '../common/config/configuration.ts';
import { messageOf, timedOut } from '../common/errors.ts';
import { systemPlatform } from '../common/platform/system-platform.ts';
import { RpcClient } from '../common/rpc/client.ts';
import { currentUser } from '../common/user.ts';
import { displayName } from '../hdfs/protocol/blocks.ts';
import { ClientProtocol } from '../hdfs/protocol/client-protocol.ts';
import { nameNodeLocations } from '../hdfs/settings.ts';
import { liveTrackers } from '../mapreduce/client/tracker-client.ts';
import { YarnClient } from '../yarn/client/yarn-client.ts';
import { configuredPort, PORTS } from './ports.ts';
import { ROLES, type Role } from './roles.ts';
import type { Placement } from './topology.ts';

const POLL_MS = 25;
const ALIVE_CHECK_MS = 1000;
const PROBE_LIMIT_MS = 5000;
const DEFAULT_LIMIT_MS = 120_000;

export interface WaitOptions {
  readonly limitMs?: number;
  /** Also waits for each daemon to listen, where hosts have true names and share one configuration. */
  readonly dialEach?: boolean;
  readonly isListeningEnough?: boolean;
  /** Called now and then; it rejects if waiting has become pointless. */
  readonly checkAlive?: () => Promise<void>;
}

/** Waits until each master among `daemons` takes work, and knows each of its workers among them. */
export async function waitUntilReady(
  conf: Configuration,
  daemons: readonly Placement[],
  { limitMs = DEFAULT_LIMIT_MS, dialEach, isListeningEnough, checkAlive }: WaitOptions = {},
): Promise<void> {
  const deadline = performance.now() + limitMs;
  const probeConf = conf.with({ 'ipc.client.rpc-timeout.ms': PROBE_LIMIT_MS });
  let nextAliveCheck = performance.now() + ALIVE_CHECK_MS;
  for (const daemon of daemons) {
    for (;;) {
      try {
        if (dialEach) await dial(daemon, conf);
        if (!isListeningEnough) await checkMaster(daemon, daemons, probeConf);
        break;
      } catch (cause) {
        if (performance.now() > deadline) {
          throw timedOut(`The cluster is not ready after ${limitMs / 1000} s: ${messageOf(cause)}`, {
            cause,
          });
        }
      }
      if (performance.now() > nextAliveCheck) {
        await checkAlive?.();
        nextAliveCheck = performance.now() + ALIVE_CHECK_MS;
      }
      await delay(POLL_MS);
    }
  }
}

/** For hosts with true names, as `dialEach`. A master that listens may still be waiting for its workers. */
export function waitUntilListening(conf: Configuration, daemons: readonly Placement[]): Promise<void> {
  return waitUntilReady(conf, daemons, { dialEach: true, isListeningEnough: true });
}

async function dial(daemon: Placement, conf: Configuration): Promise<void> {
  const ports = PORTS[daemon.role];
  const port = configuredPort(conf, daemon, ports.find(({ name }) => name === 'web') ?? ports[0]);
  (await systemPlatform.network.connect({ host: daemon.host, port }, PROBE_LIMIT_MS)).stream.destroy();
}

/** Rejects with what is still missing. */
async function checkMaster(
  master: Placement,
  daemons: readonly Placement[],
  conf: Configuration,
): Promise<void> {
  const hostsOf = (worker: Role): string[] =>
    daemons.filter(({ role }) => role === worker).map(({ host }) => host);
  const expectAll = (worker: Role, registered: readonly string[]): void => {
    const missing = hostsOf(worker).filter((host) => !registered.includes(host));
    if (missing.length > 0)
      throw new Error(`no ${ROLES[worker].title} has registered from ${missing.join(', ')}`);
  };
  if (master.role === 'namenode') {
    const { dataNodes, inSafeMode } = await askNameNode(master, conf);
    expectAll('datanode', dataNodes);
    if (dataNodes.length === 0) throw new Error('no DataNode is live');
    if (inSafeMode) throw new Error('the NameNode is in safe mode. For missing blocks, see: hdfs fsck /');
  } else if (master.role === 'jobtracker') {
    expectAll('tasktracker', await liveTrackers(conf, systemPlatform));
  } else if (master.role === 'resourcemanager') {
    expectAll('nodemanager', await liveNodeManagers(conf));
  }
}

async function askNameNode(
  { nameService }: Placement,
  conf: Configuration,
): Promise<{ dataNodes: string[]; inSafeMode: boolean }> {
  const locations = nameNodeLocations(conf);
  const { rpc: address } = locations.find((each) => each.nameService === nameService) ?? locations[0];
  const client = new RpcClient({
    address,
    conf,
    user: currentUser(),
    platform: systemPlatform,
    peerName: 'the NameNode',
  });
  try {
    const nameNode = client.proxy(ClientProtocol);
    const { nodes } = await nameNode.getDatanodeReport({ type: 'LIVE' });
    const { result } = await nameNode.setSafeMode({ action: 'GET' });
    return { dataNodes: nodes.map(({ id }) => displayName(id)), inSafeMode: result };
  } finally {
    client.close();
  }
}

async function liveNodeManagers(conf: Configuration): Promise<string[]> {
  const client = new YarnClient({ conf, user: currentUser(), platform: systemPlatform });
  try {
    const { reports } = await client.rpc.getClusterNodes({ states: ['RUNNING'] });
    return reports.map(({ id, name }) => name ?? id);
  } finally {
    client.close();
  }
}
