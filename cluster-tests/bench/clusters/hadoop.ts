import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Configuration } from '../../../services/common/config/configuration.ts';
import {
  freeAddresses,
  hdfsSettings,
  writeSiteFiles,
  yarnSettings,
} from '../../interop/support/apache-cluster.ts';
import { javaHome } from '../../interop/support/java.ts';
import { STORAGE, WORKERS, type Cluster, type ClusterOptions, type Output } from './cluster.ts';
import { TUNING } from './hadoop-tuning.ts';
import { java, javaArguments, type JavaOptions } from './java.ts';
import { asOptions } from './tusker.ts';

const MAIN_CLASSES = {
  namenode: 'org.apache.hadoop.hdfs.server.namenode.NameNode',
  secondarynamenode: 'org.apache.hadoop.hdfs.server.namenode.SecondaryNameNode',
  datanode: 'org.apache.hadoop.hdfs.server.datanode.DataNode',
  resourcemanager: 'org.apache.hadoop.yarn.server.resourcemanager.ResourceManager',
  historyserver: 'org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer',
  nodemanager: 'org.apache.hadoop.yarn.server.nodemanager.NodeManager',
};
type Role = keyof typeof MAIN_CLASSES;

const POLL_MS = 100;
const START_MS = 300_000;

/** Apache's daemons, in the same roles as Tusker's. */
export class HadoopCluster implements Cluster {
  readonly side = 'hadoop';
  hdfs = '';
  web = '';
  private yarnWeb = '';
  private daemons: { role: Role; child: ChildProcess; log: string }[] = [];

  constructor(
    readonly directory: string,
    private readonly options: ClusterOptions,
  ) {}

  async start(): Promise<void> {
    const { yarn = true } = this.options;
    if (!this.hdfs) await this.format();
    const masters: Role[] = ['namenode', 'secondarynamenode'];
    if (yarn) masters.push('resourcemanager', 'historyserver');
    for (const role of masters) this.launch(role, 'master');
    for (let worker = 1; worker <= WORKERS; worker++) {
      this.launch('datanode', `worker${worker}`);
      if (yarn) this.launch('nodemanager', `worker${worker}`);
    }
    await this.until(`${this.web}/jmx?qry=Hadoop:service=NameNode,name=NameNodeInfo`, ({ beans: [info] }) => {
      const nodes: { capacity: number }[] = Object.values(JSON.parse(info.LiveNodes));
      return info.Safemode === '' && nodes.filter(({ capacity }) => capacity > 0).length === WORKERS;
    });
    if (!yarn) return;
    await this.until(
      `${this.yarnWeb}/ws/v1/cluster/metrics`,
      ({ clusterMetrics }) => clusterMetrics.activeNodes === WORKERS,
    );
  }

  async stop(): Promise<void> {
    const running = this.daemons.splice(0).filter(({ child }) => child.kill('SIGKILL'));
    await Promise.all(running.map(({ child }) => once(child, 'exit')));
  }

  pids(role?: string): number[] {
    return this.daemons.filter((daemon) => !role || daemon.role === role).map(({ child }) => child.pid);
  }

  fs(...args: string[]): Promise<Output> {
    return this.java('org.apache.hadoop.fs.FsShell', args);
  }

  /** Runs a client with this cluster's site files. */
  java(mainClass: string, args: string[], { classpath = [], ...options }: JavaOptions = {}): Promise<Output> {
    return java(mainClass, args, { ...options, classpath: [this.confDirectory, ...classpath] });
  }

  private get confDirectory(): string {
    return join(this.directory, 'conf');
  }

  private async format(): Promise<void> {
    const [rpc, web, history, ...yarn] = await freeAddresses(8);
    // Each daemon is told its node by a system property.
    const nodeDirectory = join(this.directory, '${node}');
    const conf = new Configuration({
      ...hdfsSettings(nodeDirectory, [rpc, web]),
      ...yarnSettings(nodeDirectory, yarn),
      node: 'client',
      'dfs.namenode.secondary.http-address': '127.0.0.1:0',
      'mapreduce.shuffle.port': 0,
      'mapreduce.jobhistory.address': history,
      'mapreduce.jobhistory.admin.address': '127.0.0.1:0',
      'mapreduce.jobhistory.webapp.address': '127.0.0.1:0',
      ...STORAGE,
      ...TUNING,
      ...this.options.settings,
    });
    writeSiteFiles(this.confDirectory, conf);
    await this.java(MAIN_CLASSES.namenode, ['-format'], { jvmFlags: asOptions({ node: 'master' }) });
    [this.hdfs, this.web, this.yarnWeb] = [`hdfs://${rpc}`, `http://${web}`, `http://${yarn[3]}`];
  }

  private launch(role: Role, node: string): void {
    const log = join(this.directory, `${role}-${node}.log`);
    const file = openSync(log, 'a');
    const options = { classpath: [this.confDirectory], jvmFlags: asOptions({ node }) };
    const child = spawn('java', javaArguments(MAIN_CLASSES[role], [], options), {
      env: { ...process.env, JAVA_HOME: javaHome(), HADOOP_CONF_DIR: this.confDirectory },
      stdio: ['ignore', file, file],
    });
    closeSync(file);
    this.daemons.push({ role, child, log });
  }

  private async until(url: string, isReady: (answer) => boolean): Promise<void> {
    for (const deadline = Date.now() + START_MS; Date.now() < deadline; await sleep(POLL_MS)) {
      const dead = this.daemons.find(({ child }) => child.exitCode !== null);
      if (dead)
        throw new Error(`Apache's ${dead.role} exited:\n${readFileSync(dead.log, 'utf8').slice(-4000)}`);
      const answer = fetch(url).then((response) => response.json());
      if (await answer.then(isReady).catch(() => false)) return;
    }
    throw new Error(`Apache's cluster was not ready in ${START_MS / 1000} s, by ${url}`);
  }
}
