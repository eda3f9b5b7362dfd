import type { Configuration } from '../common/config/configuration.ts';
import { storagePath } from '../common/config/storage-location.ts';
import type { RunOptions, RunResult } from './run-command.ts';
import type { Placement } from './topology.ts';

export interface DaemonStatus extends Placement {
  /** Absent while the daemon is down. */
  readonly pid?: number;
  /** Where it stores its data; in a cluster of containers, inside `container`. */
  readonly dataDir: string;
  readonly container?: string;
}

/** How a cluster's daemons are run: as processes, or as containers. */
export interface Driver {
  /** Every daemon of the topology, running or not. */
  status(): Promise<DaemonStatus[]>;
  /** Takes only daemons that are down. Rejects with the cause if one cannot start. */
  start(daemons: readonly Placement[]): Promise<void>;
  /** Gives those that were running, once they have ended. One that outlasts a SIGTERM is killed. */
  stop(daemons: readonly Placement[], signal: StopSignal): Promise<Placement[]>;
  /** The last thing that a daemon printed, which explains its end. */
  lastWords(daemon: Placement): Promise<string>;
  /** Runs a program where the first master's clients would run. */
  runOnMaster(command: readonly string[], options: RunOptions): Promise<RunResult>;
  /** Ends every daemon, and erases whatever the cluster keeps outside its directory. */
  destroy(): Promise<void>;
}

export type StopSignal = 'SIGTERM' | 'SIGKILL';

export const STOP_GRACE_SECONDS = 10;

const DATA_DIRECTORIES: Partial<Record<Placement['role'], readonly [key: string, fallback: string]>> = {
  namenode: ['dfs.namenode.name.dir', 'dfs/name'],
  secondarynamenode: ['dfs.namenode.checkpoint.dir', 'dfs/namesecondary'],
  datanode: ['dfs.datanode.data.dir', 'dfs/data'],
};

/** `conf` is the daemon's own. */
export function dataDirectoryOf({ role }: Placement, conf: Configuration): string {
  const root = conf.get('hadoop.tmp.dir') ?? '';
  if (!DATA_DIRECTORIES[role]) return root;
  const [key, fallback] = DATA_DIRECTORIES[role];
  return storagePath((conf.get(key) ?? `${root}/${fallback}`).split(',')[0].trim());
}

export function asDefinitions(settings: Readonly<Record<string, string>>): string[] {
  return Object.entries(settings).flatMap(([key, value]) => ['-D', `${key}=${value}`]);
}
