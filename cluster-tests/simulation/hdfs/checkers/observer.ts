import { readWhole } from '../../../../services/common/fs/whole-file.ts';
import { RpcClient } from '../../../../services/common/rpc/client.ts';
import { replicaProtocol } from '../../../../services/hdfs/protocol/datanode-services.ts';
import { fsckPages, FsckProtocol } from '../../../../services/hdfs/protocol/fsck-protocol.ts';
import { replicaProblems } from './replicas.ts';

const HEALING_LIMIT_MS = 5 * 60_000;
const DATANODE_RPC_PORT = 9867;

/** An administrator's client, on a machine that no fault touches. */
export class Observer {
  constructor(hdfs) {
    this.hdfs = hdfs;
    this.world = hdfs.world;
    this.process = this.world.machine('observer').spawn('admin');
    this.fs = hdfs.connect(this.process);
    this.fsck = this.fs.rpc.proxy(FsckProtocol);
  }

  async walk(path = '/') {
    const entries = [];
    for await (const page of fsckPages(this.fsck, path)) entries.push(...page.entries);
    return entries;
  }

  read(path) {
    return readWhole(this.fs, path);
  }

  /** Waits until `findProblems` finds none, and ends the run if it takes too long. */
  async converge(findProblems) {
    const { world } = this;
    const deadline = world.timeline.now + HEALING_LIMIT_MS;
    for (let pauseMs = 100; ; pauseMs *= 1.7) {
      await world.sleep(pauseMs);
      const problems = await findProblems().catch((error) => [error.message]);
      if (problems.length === 0) return;
      if (world.timeline.now > deadline) world.fail(`Convergence: ${problems.join('; ')}`);
    }
  }

  /** Until no file is open, and the disks hold each block's replicas and nothing else. */
  awaitHealing() {
    return this.converge(async () => {
      await this.hdfs.start();
      if ((await this.fs.namenode.setSafeMode({ action: 'GET' })).result) return ['safe mode is on'];
      const entries = await this.walk();
      const open = entries.filter(({ openForWrite }) => openForWrite);
      if (open.length > 0) return open.map(({ path }) => `${path} is open`);
      const problems = replicaProblems(this.hdfs.datanodes, entries);
      if (problems.some((text) => text.includes('not intact'))) await this.scan();
      return problems;
    });
  }

  /** Stands in for the daily scan, which finds damage in replicas that nobody reads. */
  async scan() {
    for (const { machine } of this.hdfs.datanodes) {
      const address = { host: machine.host, port: DATANODE_RPC_PORT };
      const client = new RpcClient({ ...this.hdfs.clientContext(this.process), address });
      await client
        .proxy(replicaProtocol)
        .scanBlocks({})
        .finally(() => client.close());
    }
  }
}
