import { afterAll, afterEach, expect, onTestFinished } from 'vitest';
import { Load } from '../../../services/cluster/chaos/run/load.ts';
import { openFileSystems } from '../../../services/index.ts';
import { useCluster } from '../../support/cluster.ts';

/** CHAOS_DRIVER=processes runs the same scenarios without Docker. */
export const DRIVER = process.env.CHAOS_DRIVER ?? 'containers';

export const PATIENTLY = { timeout: 120_000, interval: 100 };

/** A silent worker is given up within five seconds. */
const SHORT_TIMERS = {
  'dfs.heartbeat.interval': '250ms',
  'dfs.namenode.heartbeat.recheck-interval': '500ms',
  'dfs.namenode.stale.datanode.interval': '1s',
  'dfs.namenode.safemode.extension': '0',
  'dfs.namenode.reconstruction.pending.timeout-sec': '5s',
  'dfs.client.socket-timeout': '5000',
  'ipc.client.connect.timeout': '3000',
  'yarn.nm.liveness-monitor.expiry-interval-ms': '5000',
  'mapreduce.jobtracker.expire.trackers.interval': '5000',
};

/** Three workers for all the tests of a file or a `describe`, healed after each. */
export function useChaosCluster({ settings, ...options }) {
  const cluster = useCluster({
    driver: DRIVER,
    image: process.env.TUSKER_IMAGE ?? 'tusker',
    workers: 3,
    settings: { ...SHORT_TIMERS, ...settings },
    ...options,
  });
  let fileSystems;
  afterEach(() => recover(cluster));
  afterAll(() => fileSystems?.close());
  const hdfs = async () => (await (fileSystems ??= openFileSystems(cluster.conf)).resolve('/')).fs;
  return { cluster, hdfs };
}

async function recover({ chaos }) {
  await chaos.heal();
  await chaos.untilReady();
}

/** Runs `scenario` while files are being written, heals, and compares every byte with what was acknowledged. */
export async function underLoad(cluster, scenario, { withJobs = false } = {}) {
  const load = await Load.start(cluster, { seed: 7, restMs: 40, withJobs });
  onTestFinished(() => load.abandon());
  await load.progress('operations', 10);
  await scenario(load);
  await recover(cluster);
  await load.progress('operations', 5);
  const checks = await load.finish();
  expect(checks.filter(({ problems }) => problems.length > 0)).toEqual([]);
  return load;
}

/** The nodes that hold each block of a file. */
export async function holdersOf(fs, path) {
  return (await fs.blockLocations(path)).map(({ hosts }) => [...hosts].sort());
}
