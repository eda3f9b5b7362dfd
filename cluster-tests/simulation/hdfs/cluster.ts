import { Configuration } from '../../../services/common/config/configuration.ts';
import { DistributedFileSystem } from '../../../services/hdfs/client/distributed-file-system.ts';
import { startDataNode } from '../../../services/hdfs/datanode/datanode.ts';
import { startNameNode } from '../../../services/hdfs/namenode/namenode.ts';
import { startSecondaryNameNode } from '../../../services/hdfs/secondary/secondary.ts';
import { Daemon } from '../world/daemon.ts';

export const MASTER = 'master';
export const BLOCK_SIZE = 4096;
export const DATA_DIRECTORY = '/storage/dfs/data';
export const USER = 'ada';

const SETTINGS = {
  'fs.defaultFS': `hdfs://${MASTER}:9000`,
  'hadoop.tmp.dir': '/storage',
  'dfs.blocksize': BLOCK_SIZE,
  'dfs.namenode.fs-limits.min-block-size': BLOCK_SIZE,
  'dfs.permissions.enabled': false,
  'dfs.namenode.checkpoint.period': '300ms',
  'tusker.client.namenode.first-contact.patience': '${tusker.client.namenode.patience}',
  'tusker.client.namenode.patience': '60s',
};

/** Idle simulated time still costs heartbeats, so most seeds wait less than the defaults do. */
const SHORT_TIMERS = {
  'tusker.namenode.lease-soft-limit': '8s',
  'dfs.namenode.lease-hard-limit-sec': '12s',
  'dfs.namenode.reconstruction.pending.timeout-sec': '8s',
  'dfs.client.socket-timeout': '6s',
  'tusker.client.namenode.patience': '12s',
  'ipc.client.rpc-timeout.ms': '14s',
  'ipc.client.connect.timeout': '4s',
};

/** The production NameNode, SecondaryNameNode and DataNodes, each on a machine of its own. */
export class SimulatedHdfs {
  constructor(world, { workers = world.between(3, 4), settings = {} } = {}) {
    this.world = world;
    const hasShortTimers = world.chance(0.95);
    /** Longer than it takes a node to be declared dead, or a lease to expire. */
    this.longOutageMs = hasShortTimers ? 20_000 : 70_000;
    this.nameDirectories = ['/storage/name1', '/storage/name2'].slice(0, world.between(1, 2));
    this.conf = new Configuration({
      ...SETTINGS,
      ...(hasShortTimers && SHORT_TIMERS),
      'dfs.replication': world.between(2, 3),
      'dfs.namenode.name.dir': this.nameDirectories.join(),
      ...settings,
    });
    this.namenode = this.daemon(MASTER, 'namenode', startNameNode);
    this.secondary = this.daemon('backup', 'secondary', startSecondaryNameNode);
    this.datanodes = Array.from({ length: workers }, (_, index) => this.dataNodeOn(`worker${index + 1}`));
  }

  get daemons() {
    return [this.namenode, ...this.datanodes];
  }

  confFor(host) {
    return this.conf.with({ 'tusker.node.name': host, 'tusker.node.address': host });
  }

  daemon(host, name, launch) {
    return new Daemon(this.world.machine(host), name, this.confFor(host), launch);
  }

  dataNodeOn(host) {
    return this.daemon(host, 'datanode', (context) => startDataNode(context));
  }

  /** Starts whichever daemons are not running. */
  async start() {
    await this.namenode.start();
    await Promise.all(this.datanodes.map((daemon) => daemon.start()));
  }

  clientContext({ platform, machine }) {
    return { conf: this.confFor(machine.host), platform, user: USER };
  }

  connect(process) {
    return new DistributedFileSystem(`${MASTER}:9000`, this.clientContext(process));
  }
}
