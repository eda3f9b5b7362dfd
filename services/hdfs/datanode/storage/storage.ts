import { resolve } from 'node:path';
import { storagePath } from '../../../common/config/storage-location.ts';
import type { DaemonContext } from '../../../common/daemon.ts';
import { errorKind, illegalArgument, ioError, systemCodeOf } from '../../../common/errors.ts';
import { randomUuid } from '../../../common/platform/random.ts';
import type { NamespaceInfo, StorageReport } from '../../protocol/datanode-protocol.ts';
import { replicaNotFound } from '../../protocol/errors.ts';
import { BufferPool } from '../../transfer/buffer-pool.ts';
import * as settings from '../settings.ts';
import { BlockPool, type PoolTools } from './block-pool.ts';
import { Quarantine } from './quarantine.ts';
import { Volume, type NodeIdentity } from './volume.ts';

export const wrongCluster = errorKind('org.apache.hadoop.hdfs.server.common.InconsistentFSStateException');

/** All of a DataNode's data directories, and the block pools in them. */
export class Storage {
  readonly pools = new Map<string, BlockPool>();
  private readonly volumes: Volume[] = [];
  private readonly unmarked: Volume[] = [];
  private readonly tools: PoolTools;
  private identity: NodeIdentity | undefined;
  private marking: Promise<unknown> = Promise.resolve();

  private constructor(private readonly context: DaemonContext) {
    const { conf, platform, log } = context;
    const quarantine = new Quarantine(platform, log, conf.get(settings.quarantinePeriod));
    this.tools = { ...platform, log, quarantine, volumes: this.volumes, buffers: new BufferPool() };
  }

  static async open(context: DaemonContext): Promise<Storage> {
    const storage = new Storage(context);
    try {
      await storage.openVolumes();
      await storage.loadPools();
      return storage;
    } catch (error) {
      await storage.close();
      throw error;
    }
  }

  pool(poolId: string): BlockPool {
    const pool = this.pools.get(poolId);
    if (!pool) throw replicaNotFound(`This DataNode does not serve block pool ${poolId}`);
    return pool;
  }

  /** The first cluster that a node meets is the only one that it will ever join. */
  async join({ clusterId, poolId }: NamespaceInfo): Promise<{ pool: BlockPool; datanodeUuid: string }> {
    const identity = (this.identity ??= {
      clusterId,
      datanodeUuid: randomUuid(this.context.platform.random),
    });
    if (identity.clusterId !== clusterId) throw this.mismatch(identity, clusterId);
    if (!/^BP-[\w.:-]+$/.test(poolId)) throw ioError(`"${poolId}" is not a block pool id`);
    const mark = async (): Promise<void> => {
      for (; this.unmarked.length > 0; this.unmarked.shift()) await this.unmarked[0].writeIdentity(identity);
    };
    await (this.marking = this.marking.then(mark, mark));
    const pool = this.pools.get(poolId) ?? new BlockPool(poolId, this.tools);
    this.pools.set(poolId, pool);
    return { pool, datanodeUuid: identity.datanodeUuid };
  }

  async measure(): Promise<void> {
    await Promise.all(this.volumes.map((volume) => volume.measure()));
  }

  reports(poolId: string): StorageReport[] {
    return this.volumes.map((volume) => {
      const { directory, capacity, used, remaining } = volume;
      return { directory, capacity, dfsUsed: used, remaining, blockPoolUsed: volume.usedBy(poolId) };
    });
  }

  async close(): Promise<void> {
    this.tools.quarantine.stop();
    await Promise.allSettled([this.marking, ...[...this.pools.values()].map((pool) => pool.close())]);
    for (const volume of this.volumes) volume.close();
  }

  private async openVolumes(): Promise<void> {
    const { conf, platform, log } = this.context;
    const limits = {
      reserved: conf.get(settings.reservedSpace),
      capacity: conf.get(settings.volumeCapacity),
    };
    let failures = 0;
    for (const directory of new Set(
      conf.get(settings.dataDirectories).map((location) => resolve(storagePath(location))),
    )) {
      try {
        this.volumes.push(await Volume.open(platform.disk, directory, limits));
      } catch (error) {
        // A directory that another daemon has locked is no failed disk.
        if (!systemCodeOf(error) || ++failures > conf.get(settings.toleratedFailedVolumes)) throw error;
        log.error(`Going on without the data directory ${directory}`, error);
      }
    }
    if (this.volumes.length === 0)
      throw illegalArgument(`${settings.dataDirectories.key} names no usable directory`);
    for (const volume of this.volumes) {
      const identity = await volume.readIdentity();
      this.identity ??= identity;
      if (!identity) this.unmarked.push(volume);
      else if (identity.datanodeUuid !== this.identity?.datanodeUuid) {
        throw ioError(`${volume.directory} belongs to another DataNode than the other data directories`);
      }
    }
    await this.measure();
  }

  private async loadPools(): Promise<void> {
    for (const poolId of new Set(
      (await Promise.all(this.volumes.map((volume) => volume.poolIds()))).flat(),
    )) {
      const pool = new BlockPool(poolId, this.tools);
      await pool.load();
      this.pools.set(poolId, pool);
      this.context.log.info(`Block pool ${poolId} has ${pool.size} replicas here`);
    }
  }

  private mismatch(own: NodeIdentity, theirs: string): Error {
    const directories = this.volumes.map((volume) => volume.directory).join(' and ');
    return wrongCluster(
      `Incompatible clusterIDs in ${directories}: namenode clusterID = ${theirs}; datanode clusterID = ${own.clusterId}. ` +
        'The NameNode was formatted again, or belongs to another cluster. No block has been deleted. ' +
        `To keep the data, restore the NameNode's old directory. To start empty, delete ${directories} and start this DataNode again.`,
    );
  }
}
