import { Configuration } from '../../../services/common/config/configuration.ts';
import { DistributedFileSystem } from '../../../services/hdfs/client/distributed-file-system.ts';
import { startDataNode } from '../../../services/hdfs/datanode/datanode.ts';
import { startNameNode } from '../../../services/hdfs/namenode/namenode.ts';

export const MASTER = 'cj';
export const WORKERS = ['user1', 'user2', 'user3'];
export const BLOCK_SIZE = 4096;

const SETTINGS = {
  'fs.defaultFS': `hdfs://${MASTER}:9000`,
  'hadoop.tmp.dir': '/storage',
  'dfs.blocksize': BLOCK_SIZE,
  'dfs.namenode.fs-limits.min-block-size': BLOCK_SIZE,
  'dfs.client-write-packet-size': 1024,
  'dfs.permissions.enabled': false,
};

const confFor = (host) =>
  new Configuration({ ...SETTINGS, 'tusker.node.name': host, 'tusker.node.address': host });

/** The production NameNode, DataNodes and client, each on its own simulated machine. */
export class SimulatedHdfs {
  /** No fault that the simulator injects may stop a daemon from starting or running. */
  daemonFailures = [];

  constructor(world) {
    this.world = world;
  }

  /** Starts the daemon of every host on which none is running. */
  startMissing() {
    for (const host of [MASTER, ...WORKERS]) {
      const machine = this.world.machine(host);
      if (machine.isRunning) continue;
      const halt = (cause) => {
        this.daemonFailures.push(`${host}: ${cause.stack}`);
        machine.kill();
      };
      (host === MASTER ? startNameNode : startDataNode)({
        ...machine.boot(),
        conf: confFor(host),
        halt,
      }).catch(halt);
    }
  }

  /** A new client process on `host`. */
  connect(host) {
    const { platform } = this.world.machine(host).boot();
    return new DistributedFileSystem(`${MASTER}:9000`, { conf: confFor(host), platform, user: 'ada' });
  }
}
