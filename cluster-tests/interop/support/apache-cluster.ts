import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PortClaims } from '../../../services/cluster/port-claims.ts';
import { Configuration } from '../../../services/common/config/configuration.ts';
import { formatProperties } from '../../../services/common/config/site-files.ts';
import { compileJava, converseWithJava } from './java.ts';
import { hadoopClasspath } from './peers.ts';
import { scratchDirectory } from './programs.ts';

const ANY_PORT = '127.0.0.1:0';

export async function freeAddresses(count) {
  const ports = await new PortClaims().choose(Object.keys([...Array(count)]));
  return Object.values(ports).map((port) => `127.0.0.1:${port}`);
}

export function hdfsSettings(directory, [rpc, web]) {
  return {
    'fs.defaultFS': `hdfs://${rpc}`,
    'hadoop.tmp.dir': directory,
    'dfs.replication': 2,
    'dfs.heartbeat.interval': 1,
    'dfs.namenode.http-address': web,
    'dfs.datanode.hostname': '127.0.0.1',
    'dfs.datanode.address': ANY_PORT,
    'dfs.datanode.ipc.address': ANY_PORT,
    'dfs.datanode.http.address': ANY_PORT,
  };
}

export function yarnSettings(directory, [client, scheduler, tracker, web, shuffle]) {
  return {
    'mapreduce.framework.name': 'yarn',
    'mapreduce.application.classpath': hadoopClasspath(),
    'mapreduce.jobhistory.address': '',
    'mapreduce.shuffle.port': shuffle.split(':')[1],
    'yarn.resourcemanager.hostname': '127.0.0.1',
    'yarn.resourcemanager.address': client,
    'yarn.resourcemanager.scheduler.address': scheduler,
    'yarn.resourcemanager.resource-tracker.address': tracker,
    'yarn.resourcemanager.admin.address': ANY_PORT,
    'yarn.resourcemanager.webapp.address': web,
    'yarn.nodemanager.hostname': '127.0.0.1',
    'yarn.nodemanager.localizer.address': ANY_PORT,
    'yarn.nodemanager.webapp.address': ANY_PORT,
    'yarn.nodemanager.aux-services': 'mapreduce_shuffle',
    'yarn.nodemanager.log-dirs': join(directory, 'logs'),
    'yarn.nodemanager.vmem-check-enabled': false,
    'yarn.nodemanager.disk-health-checker.enable': false,
    'yarn.scheduler.capacity.root.queues': 'default',
    'yarn.scheduler.capacity.root.default.capacity': 100,
    'yarn.scheduler.capacity.maximum-am-resource-percent': 0.5,
  };
}

export function writeSiteFiles(confDirectory, conf) {
  mkdirSync(confDirectory);
  // Each of Apache's site files would otherwise lose to the defaults that load after it.
  for (const name of ['core-site', 'hdfs-site', 'mapred-site', 'yarn-site', 'capacity-scheduler']) {
    writeFileSync(join(confDirectory, `${name}.xml`), formatProperties(conf.entries()));
  }
}

/** Real Apache HDFS, and YARN with one worker if asked, on loopback. It ends with the test process at the latest. */
export async function startApacheCluster({ dataNodes = 2, yarn = false, settings = {} } = {}) {
  const directory = scratchDirectory();
  const addresses = await freeAddresses(7);
  const values = {
    ...hdfsSettings(directory, addresses),
    ...(yarn ? yarnSettings(directory, addresses.slice(2)) : {}),
    ...settings,
  };
  const conf = new Configuration(values);
  const confDirectory = join(directory, 'conf');
  writeSiteFiles(confDirectory, conf);

  const classes = await compileJava(join(import.meta.dirname, 'java/ApacheCluster.java'));
  const daemons = converseWithJava('ApacheCluster', [String(dataNodes), String(yarn)], {
    classpath: [confDirectory, classes],
    env: { HADOOP_CONF_DIR: confDirectory },
  });
  await daemons.nextLine();
  return {
    hdfs: values['fs.defaultFS'],
    web: `http://${addresses[1]}`,
    conf,
    confDirectory,
    directory,
    stop: daemons.stop,
  };
}
