import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const peersDirectory = process.env.TUSKER_PEERS_DIR ?? join(homedir(), '.cache/tusker-peers');

function installed(peer) {
  if (!existsSync(join(peersDirectory, `${peer}.recipe`))) {
    throw new Error(`The ${peer} peer is not installed. Run .ci/install-peers ${peer}`);
  }
  return join(peersDirectory, peer);
}

/** Every jar of Apache Hadoop: clients, daemons, Streaming, examples and contract tests. */
export const hadoopJarDirectory = () => installed('hadoop');

export const hadoopClasspath = () => join(hadoopJarDirectory(), '*');

/** Has pyarrow, hdfs (HdfsCLI), hdfs-native, fsspec and mrjob. */
export const python = () => join(installed('python'), 'bin/python');

export const sparkHome = () => join(installed('spark'), 'pyspark');

export const libhdfsDirectory = () => installed('libhdfs');
