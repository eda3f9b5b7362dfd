/** The surroundings of the NameNode under test: a ready-made namespace, its process, and stand-in DataNodes. */
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { Configuration } from '../../../../services/common/config/configuration.ts';
import { systemPlatform as platform } from '../../../../services/common/platform/system-platform.ts';
import { RpcClient } from '../../../../services/common/rpc/client.ts';
import { loginName } from '../../../../services/common/user.ts';
import { Namespace } from '../../../../services/hdfs/namenode/namespace/namespace.ts';
import { writeImage } from '../../../../services/hdfs/namenode/storage/image-writer.ts';
import { NameStorage } from '../../../../services/hdfs/namenode/storage/name-storage.ts';
import { datanodeProtocol, packReplicas } from '../../../../services/hdfs/protocol/datanode-protocol.ts';

const FILES_PER_DIRECTORY = 1000;
const FIRST_BLOCK_ID = 2 ** 30 + 1;
const FIRST_STAMP = 1001;
const BLOCK_LENGTH = 1000;
const REPLICAS_PER_REPORT = 5000;
const IDENTITY = { clusterId: 'CID-scale', poolId: 'BP-scale' };

/** V8 gives back the memory that it no longer needs only after some idle seconds. */
export const SETTLE_SECONDS = 25;
export const NODE_UUIDS = ['node-1', 'node-2'];

export const pathOfFile = (i: number) =>
  `/data/day-${Math.floor(i / FILES_PER_DIRECTORY)}/part-r-${String(i % FILES_PER_DIRECTORY).padStart(5, '0')}`;

/** A name directory whose image has `fileCount` closed files of one block each. */
export async function makeNameDirectory(directory: string, fileCount: number) {
  const namespace = Namespace.formatted(loginName(), 'supergroup');
  const named = (path: string) => {
    const inodeId = namespace.last.inodeId + 1;
    return { path, inodeId, timestamp: Date.now(), owner: loginName(), group: 'supergroup', mode: 0o755 };
  };
  const writer = { clientName: 'writer', clientMachine: '127.0.0.1', replication: 2, blockSize: 2 ** 27 };
  namespace.apply({ op: 'OP_MKDIR', ...named('/data') });
  for (let i = 0; i < fileCount; i++) {
    const path = pathOfFile(i);
    const genStamp = FIRST_STAMP + i;
    if (i % FILES_PER_DIRECTORY === 0)
      namespace.apply({ op: 'OP_MKDIR', ...named(path.replace(/\/[^/]*$/, '')) });
    namespace.apply({ op: 'OP_ADD', ...named(path), ...writer });
    namespace.apply({
      op: 'OP_ADD_BLOCK',
      path,
      blockId: FIRST_BLOCK_ID + i,
      genStamp,
      pipeline: NODE_UUIDS,
    });
    namespace.apply({ op: 'OP_UPDATE_BLOCKS', path, genStamp, numBytes: BLOCK_LENGTH, pipeline: [] });
    namespace.apply({ op: 'OP_CLOSE', path, timestamp: Date.now() });
  }
  for (const datanodeUuid of NODE_UUIDS)
    namespace.apply({ op: 'OP_SET_DATANODE', datanodeUuid, isExpected: true });
  const storage = await new NameStorage(platform, [directory]).lock();
  const { txid } = namespace.last;
  await storage.saveImage(txid, await writeImage(namespace, txid, platform.clock));
  await storage.writeIdentity(IDENTITY);
  storage.unlock();
}

export function connect(port: number) {
  return new RpcClient({
    address: { host: '127.0.0.1', port },
    user: loginName(),
    conf: new Configuration(),
    platform,
  });
}

export class DaemonProcess {
  private constructor(private readonly child: ChildProcess) {}

  /** Resolves once the daemon serves. */
  static async start(role: string, settings: Record<string, string | number>) {
    const options = Object.entries(settings).map(([key, value]) => `-D${key}=${value}`);
    const child = spawn(process.execPath, ['dist/tusker.js', 'hdfs', role, ...options], {
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    process.once('exit', () => child.kill());
    const [report] = await once(child, 'message');
    if (!report.started) throw new Error(report.reason);
    return new DaemonProcess(child);
  }

  get pids() {
    return [this.child.pid];
  }

  async stop() {
    this.child.kill();
    await once(this.child, 'exit');
  }
}

/** Speaks the DataNode protocol, and holds every block of `makeNameDirectory` without storing any. */
export async function startStandInDataNode(port: number, datanodeUuid: string, fileCount: number) {
  const client = connect(port);
  const namenode = client.proxy(datanodeProtocol);
  const xferPort = 1 + NODE_UUIDS.indexOf(datanodeUuid);
  const id = { ipAddr: '127.0.0.1', hostName: '127.0.0.1', datanodeUuid, xferPort, infoPort: 0, ipcPort: 0 };
  const session = await namenode.register({ ...IDENTITY, id });
  let sequence = 0;
  const obey = async () => {
    for (;;) {
      const commands = await namenode.heartbeat({ session, activeTransfers: 0 });
      const removed = commands.delete.map(({ blockId }) => blockId);
      if (removed.length > 0) await namenode.report({ session, sequence: sequence++, replicas: {}, removed });
    }
  };
  const obeying = obey().catch(() => undefined);
  return {
    async reportInFull() {
      for (let from = 0; from === 0 || from < fileCount; from += REPLICAS_PER_REPORT) {
        const replicas = Array.from({ length: Math.min(REPLICAS_PER_REPORT, fileCount - from) }, (_, i) => ({
          blockId: FIRST_BLOCK_ID + from + i,
          generationStamp: FIRST_STAMP + from + i,
          numBytes: BLOCK_LENGTH,
          state: 'FINALIZED' as const,
        }));
        const ends = { beginsFull: from === 0, endsFull: from + REPLICAS_PER_REPORT >= fileCount };
        await namenode.report({ session, sequence: sequence++, replicas: packReplicas(replicas), ...ends });
      }
    },
    stop() {
      client.close();
      return obeying;
    },
  };
}
