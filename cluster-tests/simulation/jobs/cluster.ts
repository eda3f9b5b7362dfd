import { FileSystems } from '../../../services/common/fs/file-systems.ts';
import { randomUuid } from '../../../services/common/platform/random.ts';
import { RpcServer } from '../../../services/common/rpc/server.ts';
import { openHdfs } from '../../../services/hdfs/client/distributed-file-system.ts';
import { mapOutputRoot } from '../../../services/mapreduce/hosts/task-command.ts';
import { shuffleListener } from '../../../services/mapreduce/shuffle/server.ts';
import { ContainerManager } from '../../../services/yarn/nodemanager/container-manager.ts';
import { TrackerLink } from '../../../services/yarn/nodemanager/tracker-link.ts';
import {
  applicationOf,
  ContainerManagementProtocol,
  decodeToken,
} from '../../../services/yarn/protocol/index.ts';
import { startResourceManager } from '../../../services/yarn/resourcemanager/resource-manager.ts';
import { openStateStore } from '../../../services/yarn/resourcemanager/state-store.ts';
import { SimulatedHdfs } from '../hdfs/cluster.ts';
import { serveHttp } from '../world/node/http.ts';
import { Process } from '../world/process.ts';
import { SimulatedContainers } from './containers.ts';

export const RESOURCE_MANAGER = 'scheduler';
export const SHUFFLE_PORT = 13562;
/** How long a client goes on calling a NameNode that is down. */
export const PATIENCE_MS = 8000;

/** Idle simulated time still costs heartbeats, so every timer is short. */
const SETTINGS = {
  'yarn.resourcemanager.hostname': RESOURCE_MANAGER,
  'yarn.nm.liveness-monitor.expiry-interval-ms': '4s',
  'yarn.am.liveness-monitor.expiry-interval-ms': '5s',
  'yarn.resourcemanager.rm.container-allocation.expiry-interval-ms': '15s',
  'tusker.client.namenode.patience': `${PATIENCE_MS}ms`,
  'mapreduce.task.timeout': '6s',
  'mapreduce.task.io.sort.mb': 1,
  'mapreduce.reduce.shuffle.read.timeout': '1s',
  'tusker.speculation.delay': '1s',
};

/** Logs each change of names before and after it, so that a fault can strike there and a checker can look. */
function narrated(fs, process) {
  for (const operation of ['mkdirs', 'create', 'rename', 'delete']) {
    const call = fs[operation].bind(fs);
    fs[operation] = async (...args) => {
      const change = [operation, ...args.filter((arg) => typeof arg === 'string')].join(' ');
      process.log.debug(`Will ${change}`);
      await process.sleep(0);
      const result = await call(...args);
      process.log.debug(`Did ${change}`);
      return result;
    };
  }
  return fs;
}

async function startShuffle({ platform, log }) {
  const jobs = new Map();
  await serveHttp(
    platform,
    SHUFFLE_PORT,
    shuffleListener({ log, findJob: (id) => jobs.get(applicationOf(id)) }),
  );
  const metadata = Buffer.alloc(4);
  metadata.writeInt32BE(SHUFFLE_PORT);
  return {
    metadata,
    addApplication: (id, token, directory) =>
      jobs.set(id, { key: decodeToken(token).password, outputRoot: mapOutputRoot(directory) }),
    removeApplication: (id) => jobs.delete(id),
  };
}

/** HDFS, with the production ResourceManager on a machine of its own and a NodeManager beside each DataNode. */
export class SimulatedYarn {
  /** Longer than it takes a node or an ApplicationMaster to be given up. */
  longOutageMs = 7000;

  constructor(world, { workers = 3, settings, slots = world.between(2, 3) } = {}) {
    this.world = world;
    this.capacity = { memoryMb: 1024 * slots, vcores: slots };
    this.hdfs = new SimulatedHdfs(world, { workers, settings: { ...SETTINGS, ...settings } });
    this.resourceManager = this.hdfs.daemon(RESOURCE_MANAGER, 'resourcemanager', async (context) =>
      startResourceManager(context, await openStateStore(context)),
    );
    this.nodeManagers = this.hdfs.datanodes.map(({ machine }) =>
      this.hdfs.daemon(machine.host, 'nodemanager', (context) => this.#startNodeManager(context, machine)),
    );
  }

  get daemons() {
    return [this.resourceManager, ...this.nodeManagers];
  }

  /** The live processes of containers; with a role, only the masters or the tasks. */
  containers(role) {
    const processes = this.nodeManagers.flatMap(({ machine }) => [...machine.processes]);
    return processes.filter((process) => process.role && process.role === (role ?? process.role));
  }

  /** Starts whichever daemons are not running. */
  async start() {
    await Promise.all([this.hdfs.start(), this.resourceManager.start()]);
    await Promise.all(this.nodeManagers.map((daemon) => daemon.start()));
  }

  fileSystemsOf(process) {
    const open = (...args) => narrated(openHdfs(...args), process);
    return new FileSystems(new Map([['hdfs', open]]), this.hdfs.clientContext(process));
  }

  /** As `startNodeManager`, without its web pages and its keeping of logs. */
  async #startNodeManager(context, { host }) {
    const runtime = new SimulatedContainers(this, Process.current);
    const services = new Map([['mapreduce_shuffle', await startShuffle(context)]]);
    const server = new RpcServer(context);
    const { port } = await server.listen(this.world.pick([0, 8041]));
    const manager = new ContainerManager({
      node: {
        id: `${host}:${port}`,
        name: host,
        httpAddress: `${host}:8042`,
        capacity: this.capacity,
        storageId: host,
        runId: randomUuid(context.platform.random),
      },
      runtime,
      services,
      log: context.log,
      logs: { keep() {} },
      environment: {},
      advise: () => undefined,
      onChange: () => link.reportNow(),
    });
    server.serve(ContainerManagementProtocol, manager.handlers());
    const link = new TrackerLink(context, manager);
    return { stop: () => link.leave() };
  }
}
