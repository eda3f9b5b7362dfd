import type { ConfigurationValues } from '../../../services/common/config/configuration.ts';

export const WORKERS = 2;

/** What both clusters promise. These are Tusker's defaults. */
export const STORAGE = {
  'dfs.replication': 2,
  'dfs.blocksize': 128 * 2 ** 20,
  'dfs.datanode.synconclose': true,
};

export interface ClusterOptions {
  readonly settings?: ConfigurationValues;
  /** False for HDFS alone. */
  readonly yarn?: boolean;
}

export interface Output {
  readonly stdout: string;
  readonly stderr: string;
  readonly bytes: Buffer;
}

/** Masters and two workers on loopback, each daemon in a process of its own. */
export interface Cluster {
  readonly side: 'tusker' | 'hadoop';
  readonly directory: string;
  /** The file system's URI and the NameNode's URL, known once it has started. */
  readonly hdfs: string;
  readonly web: string;
  /** Resolves once it is writable and every worker has registered. After `stop`, it restarts on the same data. */
  start(): Promise<void>;
  stop(): Promise<void>;
  /** Of every daemon, or of those in one role, such as `namenode`. */
  pids(role?: string): number[];
  /** This side's own `hadoop fs`. */
  fs(...args: string[]): Promise<Output>;
}
