/** The calls about the file system as a whole: those of dfsadmin, fsck, the balancer and the SecondaryNameNode. */
import { ioError } from '../../../common/errors.ts';
import { randomInt } from '../../../common/platform/random.ts';
import type { Protocol } from '../../../common/rpc/protocol.ts';
import type { checkpointProtocol } from '../../protocol/checkpoint-protocol.ts';
import type { clusterMethods, DatanodeReportType } from '../../protocol/cluster-methods.ts';
import type { balancerProtocol } from '../../protocol/datanode-protocol.ts';
import type { FsckProtocol } from '../../protocol/fsck-protocol.ts';
import { blockSize, bytesPerChecksum, replication, trashInterval, writePacketSize } from '../../settings.ts';
import { Census } from '../blocks/census.ts';
import type { DataNode } from '../blocks/data-nodes.ts';
import { extendedBlock, locatedOn, nodeInfo } from '../blocks/located-blocks.ts';
import { readHostLists } from '../host-lists.ts';
import type { Block } from '../namespace/block-table.ts';
import type { Namesystem } from '../namesystem.ts';
import { corruptFiles, findBlock, openFiles, walk } from '../requests/fsck.ts';
import { checkSuperuser } from '../requests/permissions.ts';
import type { Runtime, Service } from './runtime.ts';

const CENSUS_SLICE = 20_000;
const FILE_BUFFER_BYTES = 4096;
const MAX_BLOCKS_FOR_BALANCER = 10_000;

const IS_IN_REPORT: Record<DatanodeReportType, (node: DataNode) => boolean> = {
  ALL: () => true,
  LIVE: (node) => node.isAlive,
  DEAD: (node) => !node.isAlive,
  DECOMMISSIONING: (node) => node.adminState === 'DECOMMISSION_INPROGRESS',
  ENTERING_MAINTENANCE: () => false,
  IN_MAINTENANCE: () => false,
};

const total = (nodes: readonly DataNode[], figure: (node: DataNode) => number): number =>
  nodes.reduce((sum, node) => sum + figure(node), 0);

export async function blockStats(
  fs: Namesystem,
): Promise<Omit<Census, 'count'> & { bytesInFutureBlocks: number; pendingDeletion: number }> {
  const census = new Census(fs);
  // Until the DataNodes have reported, a block without replicas is not missing.
  for (let from = 1; from < fs.tree.blocks.end && !fs.safeMode.isWarmingUp; from += CENSUS_SLICE) {
    if (from > 1) await fs.clock.breathe();
    census.count(from, Math.min(from + CENSUS_SLICE, fs.tree.blocks.end));
  }
  const pendingDeletion = total(fs.nodes.live(), (node) => node.orders.removalCount);
  return { ...census, bytesInFutureBlocks: fs.safeMode.future.bytes, pendingDeletion };
}

export function clusterService(runtime: Runtime): Service<Protocol<typeof clusterMethods>> {
  const { fs, context, checkpoints } = runtime;
  const { conf } = context;
  const defaults = {
    blockSize: conf.get(blockSize),
    bytesPerChecksum: conf.get(bytesPerChecksum),
    writePacketSize: conf.get(writePacketSize),
    replication: conf.get(replication),
    fileBufferSize: FILE_BUFFER_BYTES,
    trashIntervalMinutes: Math.ceil(conf.get(trashInterval) / 60_000),
    checksumType: 'CRC32C',
    keyProviderUri: '',
  } as const;
  return {
    getServerDefaults: () => ({ defaults }),
    getDelegationToken: () => ({}),
    msync: () => ({}),
    getHAServiceState: () => ({ state: 'ACTIVE' }),
    reportBadBlocks({ blocks }) {
      for (const { block, locations } of blocks) {
        const nodes = fs.nodes.liveAmong(locations.map(({ id }) => id.datanodeUuid));
        for (const node of nodes) fs.reports.noteCorrupt(node, block);
      }
      return {};
    },

    getFsStats: async () => ({
      capacity: total(fs.nodes.inService, (node) => node.capacity),
      used: total(fs.nodes.inService, (node) => node.dfsUsed),
      remaining: total(fs.nodes.inService, (node) => node.remaining),
      ...(await blockStats(fs)),
    }),
    getFsReplicatedBlockStats: () => blockStats(fs),
    getFsECBlockGroupStats: () => ({
      underReplicated: 0,
      corrupt: 0,
      missing: 0,
      bytesInFutureBlocks: 0,
      pendingDeletion: 0,
    }),
    getDatanodeReport({ type }, caller) {
      const nodes = fs.nodes.all().filter(IS_IN_REPORT[type]);
      nodes.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
      return { nodes: nodes.map((node) => nodeInfo(fs, node, caller)) };
    },
    getSlowDatanodeReport: () => ({}),
    listCorruptFileBlocks: (request, caller) => ({ corrupt: corruptFiles(fs, caller, request) }),
    listOpenFiles(request, caller) {
      checkSuperuser(fs, caller, 'listOpenFiles');
      const open = openFiles(fs, caller, request);
      const files = open.slice(0, fs.limits.listingPage).map(({ fileId, inode, holder, machine }) => {
        return { fileId, path: fs.tree.pathOf(inode), clientName: holder, clientMachine: machine };
      });
      return { files, hasMore: files.length < open.length };
    },

    async setSafeMode({ action }, caller) {
      if (action !== 'GET') checkSuperuser(fs, caller, `safemode_${action.toLowerCase()}`);
      if (action === 'ENTER') fs.safeMode.enter();
      if (action === 'LEAVE' || action === 'FORCE_EXIT') {
        while (checkpoints.isSaving) await checkpoints.idle();
        fs.safeMode.leave({ force: action === 'FORCE_EXIT' });
        runtime.news.notify();
      }
      return { result: fs.safeMode.isOn };
    },
    async saveNamespace(_, caller) {
      checkSuperuser(fs, caller, 'saveNamespace');
      if (!fs.safeMode.isOn)
        throw ioError('Safe mode should be turned ON in order to create namespace image.');
      // Safe mode must not end by itself while the image is being written.
      fs.safeMode.enter();
      await checkpoints.save();
      return { saved: true };
    },
    async rollEdits(_, caller) {
      checkSuperuser(fs, caller, 'rollEditLog');
      return { newSegmentTxId: await runtime.editLog.roll() };
    },
    async refreshNodes(_, caller) {
      checkSuperuser(fs, caller, 'refreshNodes');
      fs.membership.setLists(await readHostLists(context));
      return {};
    },
  };
}

export function fsckService({ fs, context }: Runtime): Service<FsckProtocol> {
  return {
    walk: (request, caller) => ({
      ...walk(fs, caller, request),
      liveNodeCount: fs.nodes.live().length,
      rackCount: fs.nodes.rackCount,
      defaultReplication: context.conf.get(replication),
      minReplication: fs.limits.minReplication,
    }),
    findBlock: ({ blockId }, caller) => ({ file: findBlock(fs, caller, blockId) }),
  };
}

export function balancerService({ fs }: Runtime): Service<typeof balancerProtocol> {
  const { blocks } = fs.tree;
  return {
    getBlocks({ datanodeUuid, bytes }, caller) {
      checkSuperuser(fs, caller, 'getBlocks');
      fs.safeMode.check('Cannot execute getBlocks');
      const [node] = fs.nodes.liveAmong([datanodeUuid]);
      if (!node) throw ioError(`DataNode ${datanodeUuid} is not live`);
      const chosen: Block[] = [];
      const start = randomInt(fs.random, blocks.end);
      for (
        let i = 0, size = 0;
        i < blocks.end && size < bytes && chosen.length < MAX_BLOCKS_FOR_BALANCER;
        i++
      ) {
        const block = (start + i) % blocks.end;
        if (!fs.replicas.holds(node, block)) continue;
        chosen.push(block);
        size += blocks.length[block];
      }
      return {
        blocks: chosen.map((block) =>
          locatedOn(extendedBlock(fs, block), 0, fs.replicas.holders(block), caller),
        ),
      };
    },
    preferToTrim({ block: { blockId }, datanodeUuid }, caller) {
      checkSuperuser(fs, caller, 'preferToTrim');
      const block = blocks.find(blockId);
      const node = fs.nodes.find(datanodeUuid);
      if (node && fs.replicas.holds(node, block)) fs.redundancy.preferToTrim(block, node);
      return {};
    },
  };
}

export function checkpointService({
  fs,
  identity,
  editLog,
  checkpoints,
}: Runtime): Service<typeof checkpointProtocol> {
  return {
    async getStatus(_, caller) {
      checkSuperuser(fs, caller, 'checkpoint');
      const editBytes = await checkpoints.editBytes();
      return { ...identity, lastTxid: fs.namespace.last.txid, imageTxid: checkpoints.imageTxid, editBytes };
    },
    async rollEditLog(_, caller) {
      checkSuperuser(fs, caller, 'checkpoint');
      fs.safeMode.check('Log not rolled');
      await editLog.roll();
      const finished = (await checkpoints.newSegments()).filter(({ lastTxid }) => lastTxid !== undefined);
      return { imageTxid: checkpoints.imageTxid, segmentNames: finished.map(({ name }) => name) };
    },
    async readChunk({ name, offset }, caller) {
      checkSuperuser(fs, caller, 'checkpoint');
      return { chunk: await checkpoints.readChunk(name, offset) };
    },
    async uploadChunk(request, caller) {
      checkSuperuser(fs, caller, 'checkpoint');
      if (request.poolId !== fs.poolId)
        throw ioError(`The image is of ${request.poolId}, not of ${fs.poolId}`);
      await checkpoints.acceptChunk(request);
      return {};
    },
  };
}
