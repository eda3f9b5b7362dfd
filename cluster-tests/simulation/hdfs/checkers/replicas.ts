import { blockName } from '../../../../services/hdfs/protocol/blocks.ts';
import { Checksums } from '../../../../services/hdfs/transfer/checksums.ts';
import { DATA_DIRECTORY } from '../cluster.ts';

const META_HEADER_BYTES = 7;

/** The files of each replica on a DataNode's disk, by block id. Those in quarantine are on their way out. */
export function replicasOn({ machine }) {
  const replicas = new Map();
  for (const stored of machine.disk.tree.files(DATA_DIRECTORY)) {
    const [, id, isMeta] = /^blk_(\d+)(_\d+\.meta)?$/.exec(stored.name) ?? [];
    if (!id || stored.path.includes('/quarantine/')) continue;
    replicas.set(Number(id), { ...replicas.get(Number(id)), [isMeta ? 'meta' : 'data']: stored });
  }
  return replicas;
}

function isIntact({ data, meta }, block) {
  if (!data?.path.includes('/finalized/') || meta?.name !== `${blockName(block)}.meta`) return false;
  const { bytes } = meta.file;
  if (data.file.bytes.length !== block.numBytes || bytes.length < META_HEADER_BYTES) return false;
  const sums = new Checksums('CRC32C', 512).compute([data.file.bytes]);
  return sums.equals(bytes.subarray(META_HEADER_BYTES));
}

/** How the disks differ from what fsck says of them, and from each file's replication factor. */
export function replicaProblems(datanodes, entries) {
  const problems = [];
  const unclaimed = new Map(datanodes.map((daemon) => [daemon.machine.host, replicasOn(daemon)]));
  for (const { path, blocks, replication } of entries) {
    for (const { block, replicas } of blocks) {
      const complain = (text) => problems.push(`${blockName(block)} of ${path} ${text}`);
      const wanted = Math.min(replication, datanodes.length);
      if (replicas.length !== wanted) complain(`has ${replicas.length} of ${wanted} replicas`);
      let first;
      for (const { node, state } of replicas) {
        const found = unclaimed.get(node.hostName)?.get(block.blockId) ?? {};
        unclaimed.get(node.hostName)?.delete(block.blockId);
        if (state !== 'LIVE') complain(`is ${state} on ${node.hostName}`);
        else if (!isIntact(found, block)) complain(`is not intact on ${node.hostName}`);
        else if (!found.data.file.bytes.equals((first ??= found.data.file.bytes)))
          complain('has replicas that differ');
      }
    }
  }
  for (const [host, replicas] of unclaimed) {
    for (const { data, meta } of replicas.values())
      problems.push(`${(meta ?? data).name} is astray on ${host}`);
  }
  return problems;
}
