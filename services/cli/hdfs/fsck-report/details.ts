/** What fsck says about one file or one block. */
import { formatAddress } from '../../../common/address.ts';
import { blockName, displayName, transferAddress } from '../../../hdfs/protocol/blocks.ts';
import type { FsckBlock, FsckEntry, FsckReplica } from '../../../hdfs/protocol/fsck-protocol.ts';
import { countReplicas, diagnose, sizeOf, type ClusterFacts } from './diagnosis.ts';

type Flags = ReadonlySet<string>;

const fullName = ({ block }: FsckBlock): string => `${block.poolId}:${blockName(block)}`;

function describeReplicas({ replicas }: FsckBlock, flags: Flags): string {
  if (!['-locations', '-racks', '-replicaDetails'].some((flag) => flags.has(flag))) return '';
  const describe = ({ node, rack, storageId, state }: FsckReplica): string => {
    const address = formatAddress(transferAddress(node));
    const place = flags.has('-racks')
      ? `${rack}/${address}`
      : `DatanodeInfoWithStorage[${address},${storageId},DISK]`;
    return flags.has('-replicaDetails') ? `${place}(${state})` : place;
  };
  return `  [${replicas.map(describe).join(', ')}]`;
}

function describeBlocks(file: FsckEntry, flags: Flags): string {
  const lines = file.blocks.map((block, index) => {
    const start = `${index}. ${fullName(block)} len=${block.block.numBytes}`;
    if (block.underConstruction) {
      return `\nUnder Construction Block:\n${start} Expected_repl=${block.replicas.length}${describeReplicas(block, flags)}`;
    }
    const { loss, live } = countReplicas(block);
    return loss === 'MISSING'
      ? `${start} MISSING!\n`
      : `${start} Live_repl=${live}${describeReplicas(block, flags)}\n`;
  });
  return `${lines.join('')}\n`;
}

function describeProblems(file: FsckEntry, cluster: ClusterFacts, flags: Flags): string {
  const about = flags.has('-files') ? '' : `\n${file.path}: `;
  const lost = { MISSING: [] as FsckBlock[], CORRUPT: [] as FsckBlock[] };
  let text = '';
  for (const block of file.blocks.filter((each) => !each.underConstruction)) {
    const { loss, live, usable, decommissioned, decommissioning, isMisplaced } = diagnose(
      block,
      file,
      cluster,
    );
    if (loss) lost[loss].push(block);
    if (loss === 'CORRUPT') {
      text += `\n${file.path}: CORRUPT blockpool ${block.block.poolId} block blk_${block.block.blockId}\n`;
    } else if (!loss && usable < file.replication) {
      text +=
        `${about} Under replicated ${fullName(block)}. Target Replicas is ${file.replication} but found ${live} live ` +
        `replica(s), ${decommissioned} decommissioned replica(s), ${decommissioning} decommissioning replica(s).\n`;
    }
    if (isMisplaced) {
      text +=
        `${about} Replica placement policy is violated for ${fullName(block)}. Block should be additionally ` +
        `replicated on 1 more rack(s). Total number of racks in the cluster: ${cluster.rackCount}\n`;
    }
  }
  for (const [loss, blocks] of Object.entries(lost)) {
    const total = `${loss} ${blocks.length} blocks of total size ${sizeOf(blocks)} B`;
    if (blocks.length > 0) text += about ? `${about}${total}.` : ` ${total}\n`;
  }
  return text;
}

/** Empty for a sound file, unless the flags ask for more. */
export function describeFile(file: FsckEntry, cluster: ClusterFacts, flags: Flags): string {
  const problems = describeProblems(file, cluster, flags);
  if (!flags.has('-files') && !file.openForWrite) return problems;
  const facts = `${sizeOf(file.blocks)} bytes, replicated: replication=${file.replication}, ${file.blocks.length} block(s)`;
  const heading = `${file.path} ${facts}${file.openForWrite ? ', OPENFORWRITE' : ''}: `;
  if (!flags.has('-files')) return heading + problems;
  return heading + (problems || ' OK\n') + (flags.has('-blocks') ? describeBlocks(file, flags) : '');
}

/** The answer to `-blockId`, for a file that holds that block alone. */
export function describeBlock(name: string, { path, replication, blocks: [block] }: FsckEntry): string {
  const { live, decommissioned, decommissioning, corruptReplicas } = countReplicas(block);
  const replicas = block.replicas.map(
    ({ node, rack, state }) =>
      `Block replica on datanode/rack: ${displayName(node)}${rack} is ${state === 'LIVE' ? 'HEALTHY' : state}\n`,
  );
  return `Block Id: ${name}
Block belongs to: ${path}
No. of Expected Replica: ${replication}
No. of live Replica: ${live}
No. of excess Replica: ${Math.max(0, live - replication)}
No. of stale Replica: 0
No. of decommissioned Replica: ${decommissioned}
No. of decommissioning Replica: ${decommissioning}
No. of corrupted Replica: ${corruptReplicas}
${replicas.join('')}`;
}
