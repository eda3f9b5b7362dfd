import type { Configuration } from '../../common/config/configuration.ts';
import {
  booleanSetting,
  durationSetting,
  integerSetting,
  listSetting,
  numberSetting,
  sizeSetting,
  textSetting,
  type Setting,
} from '../../common/config/setting.ts';
import { loginName } from '../../common/user.ts';
import { clusterOwner, heartbeatInterval, timing } from '../settings.ts';

export const nameDirectories = listSetting('dfs.namenode.name.dir', '${hadoop.tmp.dir}/dfs/name');
export const checkpointDirectories = listSetting(
  'dfs.namenode.checkpoint.dir',
  '${hadoop.tmp.dir}/dfs/namesecondary',
);
export const checkpointTransactions = integerSetting('dfs.namenode.checkpoint.txns', 1_000_000);
export const nameServiceId = textSetting('dfs.nameservice.id');
export const clusterId = textSetting('dfs.cluster.id');
export const reformatDisabled = booleanSetting('dfs.reformat.disabled', true);
export const reservedSpace = sizeSetting('dfs.namenode.resource.du.reserved', '100m');
export const publishedRpcPort = integerSetting('tusker.namenode.published.rpc-port');

export const includedHostsFile = textSetting('dfs.hosts', '');
export const excludedHostsFile = textSetting('dfs.hosts.exclude', '');
export const rackTableFile = textSetting('net.topology.table.file.name', '');
export const rackScriptFile = textSetting('net.topology.script.file.name', '');
export const trashCheckpointInterval = durationSetting('fs.trash.checkpoint.interval', 0, 'm');

/** Written as `ann=staff,admins;bob=staff`. */
const groupsByUser: Setting<ReadonlyMap<string, string[]>> = {
  key: 'hadoop.user.group.static.mapping.overrides',
  fallback: '',
  parse(text) {
    const entries = text.split(';').filter((entry) => entry.trim() !== '');
    return new Map(
      entries.map((entry) => {
        const [user, groups] = entry.split('=');
        if (groups === undefined) throw new Error('expected USER=GROUP,GROUP;USER=GROUP');
        return [user.trim(), groups.split(',').map((group) => group.trim())];
      }),
    );
  },
};

export interface AccessSettings {
  readonly isEnforced: boolean;
  readonly superuser: string;
  readonly owner?: string;
  readonly supergroup: string;
  readonly groupsByUser: ReadonlyMap<string, string[]>;
}

export function readAccessSettings(conf: Configuration): AccessSettings {
  return {
    isEnforced: conf.get(booleanSetting('dfs.permissions.enabled', true)),
    superuser: loginName(),
    owner: conf.get(clusterOwner),
    supergroup: conf.get(textSetting('dfs.permissions.superusergroup', 'supergroup')),
    groupsByUser: conf.get(groupsByUser),
  };
}

export interface Limits {
  readonly nameBytes: number;
  readonly directoryItems: number;
  readonly minBlockSize: number;
  readonly blocksPerFile: number;
  readonly minReplication: number;
  readonly maxReplication: number;
  readonly objects: number;
  readonly listingPage: number;
  readonly copiesPerSource: number;
  readonly safeModeThreshold: number;
  readonly safeModeMinNodes: number;
}

export function readLimits(conf: Configuration): Limits {
  const integer = (key: string, fallback: number): number => conf.get(integerSetting(key, fallback));
  return {
    nameBytes: integer('dfs.namenode.fs-limits.max-component-length', 255) || Infinity,
    directoryItems: integer('dfs.namenode.fs-limits.max-directory-items', 1_048_576),
    minBlockSize: conf.get(sizeSetting('dfs.namenode.fs-limits.min-block-size', '1m')),
    blocksPerFile: integer('dfs.namenode.fs-limits.max-blocks-per-file', 10_000),
    minReplication: Math.max(1, integer('dfs.namenode.replication.min', 1)),
    maxReplication: integer('dfs.replication.max', 512),
    objects: integer('dfs.namenode.max.objects', 0) || Infinity,
    listingPage: Math.max(1, integer('dfs.ls.limit', 1000)),
    copiesPerSource: integer('dfs.namenode.replication.max-streams', 8),
    safeModeThreshold: conf.get(numberSetting('dfs.namenode.safemode.threshold-pct', 0.999)),
    safeModeMinNodes: integer('dfs.namenode.safemode.min.datanodes', 0),
  };
}

/** In milliseconds. */
export interface Timings {
  readonly heartbeat: number;
  readonly stale: number;
  readonly dead: number;
  readonly leaseSoft: number;
  readonly leaseHard: number;
  readonly copyTimeout: number;
  readonly safeModeExtension: number;
  readonly retryMemory: number;
  readonly accessTimePrecision: number;
}

export function readTimings(conf: Configuration): Timings {
  const byProfile = (key: string, quick: string, stock: string, unit: 'ms' | 's'): number =>
    timing(key, { quick, stock }, unit)(conf);
  const heartbeat = heartbeatInterval(conf);
  const recheck = byProfile('dfs.namenode.heartbeat.recheck-interval', '2500ms', '5m', 'ms');
  return {
    heartbeat,
    stale: Math.max(3 * heartbeat, byProfile('dfs.namenode.stale.datanode.interval', '5s', '30s', 'ms')),
    dead: 2 * recheck + 10 * heartbeat,
    // Stock clients renew every 30 s, so a shorter soft limit would let anyone take a live writer's file.
    leaseSoft: byProfile('tusker.namenode.lease-soft-limit', '40s', '60s', 's'),
    leaseHard: byProfile('dfs.namenode.lease-hard-limit-sec', '60s', '20m', 's'),
    copyTimeout: byProfile('dfs.namenode.reconstruction.pending.timeout-sec', '20s', '5m', 's'),
    safeModeExtension: byProfile('dfs.namenode.safemode.extension', '3s', '30s', 'ms'),
    retryMemory: conf.get(durationSetting('dfs.namenode.retrycache.expirytime.millis', '10m', 'ms')),
    accessTimePrecision: conf.get(durationSetting('dfs.namenode.accesstime.precision', '1h', 'ms')),
  };
}
