import type { Cluster } from './cluster.ts';
import type { DaemonStatus } from './driver.ts';

export interface DaemonReport extends DaemonStatus {
  /** The URL of its web page, if it has one. */
  readonly web?: string;
}

/** What `tusker cluster status --json` prints. */
export interface ClusterReport {
  /** The URI of the file system, such as `hdfs://127.0.0.1:9000`. */
  readonly hdfs: string;
  /** The URL of the NameNode's page and of WebHDFS. */
  readonly web: string;
  /** Each NameNode's URI, in the order of ns1, ns2 and so on. */
  readonly nameNodes: readonly string[];
  /** The cluster's directory, which is its HADOOP_HOME. */
  readonly dir: string;
  /** Those that are running. */
  readonly daemons: readonly (DaemonReport & { readonly pid: number })[];
  readonly stopped: readonly DaemonReport[];
}

export async function reportOn(cluster: Cluster): Promise<ClusterReport> {
  const conf = await cluster.configuration();
  const all = (await cluster.status()).map((daemon): DaemonReport => {
    const web = cluster.addressOf(daemon, 'web', conf);
    return { ...daemon, web: web && `http://${web}` };
  });
  const nameNodes = all.filter(({ role }) => role === 'namenode');
  const uris = nameNodes.map((daemon) => `hdfs://${cluster.addressOf(daemon, 'rpc', conf)}`);
  return {
    hdfs: uris[0],
    web: `http://${cluster.addressOf(nameNodes[0], 'web', conf)}`,
    nameNodes: uris,
    dir: cluster.directory,
    daemons: all.flatMap(({ pid, ...daemon }) => (pid === undefined ? [] : [{ ...daemon, pid }])),
    stopped: all.filter(({ pid }) => pid === undefined),
  };
}
