/** Describes blocks and nodes to a client, in the addresses that this client can dial. */
import type { InputOf } from '../../../common/protobuf/index.ts';
import { EMPTY_TOKEN } from '../../../common/rpc/token.ts';
import type {
  DatanodeId,
  DatanodeInfo,
  ExtendedBlock,
  LocatedBlock,
  LocatedBlocks,
} from '../../protocol/blocks.ts';
import type { Basis } from '../basis.ts';
import type { Block } from '../namespace/block-table.ts';
import type { Inode } from '../namespace/inode-table.ts';
import type { Namesystem } from '../namesystem.ts';
import type { Caller } from '../requests/caller.ts';
import type { DataNode } from './data-nodes.ts';
import { nearestFirst } from './placement.ts';

export const storageIdOf = (node: DataNode): string => `DS-${node.uuid}`;

export function extendedBlock({ poolId, tree: { blocks } }: Basis, block: Block): ExtendedBlock {
  return {
    poolId,
    blockId: blocks.id[block],
    generationStamp: blocks.stamp[block],
    numBytes: blocks.length[block],
  };
}

export function dialableId({ registration }: DataNode, caller: Caller): DatanodeId {
  return (caller.isOutside && registration.published) || registration.id;
}

export function nodeInfo({ clock }: Basis, node: DataNode, caller: Caller): DatanodeInfo {
  return {
    id: dialableId(node, caller),
    capacity: node.capacity,
    dfsUsed: node.dfsUsed,
    remaining: node.remaining,
    blockPoolUsed: node.blockPoolUsed,
    nonDfsUsed: Math.max(0, node.capacity - node.dfsUsed - node.remaining),
    lastUpdate: Math.round(clock.wallTime() - (clock.now() - node.heardAt)),
    xceiverCount: node.activeTransfers,
    location: node.rack,
    adminState: node.adminState,
    lastBlockReportTime: node.lastReportWallTime,
    numBlocks: node.replicaCount,
  };
}

export function locatedOn(
  block: ExtendedBlock,
  offset: number,
  nodes: readonly DataNode[],
  caller: Caller,
): InputOf<typeof LocatedBlock> {
  return {
    block,
    offset,
    corrupt: false,
    token: EMPTY_TOKEN,
    locations: nodes.map((node) => ({
      id: dialableId(node, caller),
      location: node.rack,
      adminState: node.adminState,
    })),
    storageTypes: nodes.map(() => 'DISK'),
    storageIds: nodes.map(storageIdOf),
  };
}

/** The caller's own DataNode, if its address belongs to exactly one. */
function nodeOf({ nodes }: Namesystem, caller: Caller): DataNode | undefined {
  return caller.isOutside ? undefined : nodes.aloneAt(caller.machine);
}

/** A block with no good replica is offered on its corrupt ones, so that what is intact can be salvaged. */
function locateForReading(
  fs: Namesystem,
  block: Block,
  offset: number,
  caller: Caller,
): InputOf<typeof LocatedBlock> {
  const writer = fs.tree.writerOf(block);
  const good = writer ? fs.nodes.liveAmong(writer.pipeline) : fs.replicas.holders(block);
  const bad = good.length > 0 ? [] : fs.replicas.badReplicas(block);
  const nodes = good.concat(bad.filter(({ fault }) => fault === 'checksum').map(({ node }) => node));
  const ordered = nearestFirst(fs.nodes, fs.random, nodes, nodeOf(fs, caller));
  const located = locatedOn(extendedBlock(fs, block), offset, ordered, caller);
  return bad.length > 0 ? { ...located, corrupt: true } : located;
}

export function locateFile(
  fs: Namesystem,
  file: Inode,
  caller: Caller,
  { offset, length } = { offset: 0, length: Infinity },
): InputOf<typeof LocatedBlocks> {
  const { tree } = fs;
  const open = tree.openFiles.at(file);
  const blocks: InputOf<typeof LocatedBlock>[] = [];
  let lastBlock: InputOf<typeof LocatedBlock> | undefined;
  let start = 0;
  for (const block of tree.blocksOf(file)) {
    const end = start + tree.blocks.length[block];
    const isWanted = blocks.length > 0 ? start < offset + length : end > offset;
    const isLast = block === tree.inodes.lastBlock[file];
    if (isWanted || isLast) lastBlock = locateForReading(fs, block, start, caller);
    if (isWanted && lastBlock) blocks.push(lastBlock);
    start = end;
  }
  const isWriting = open?.lastBlock === 'writing';
  return {
    fileLength: isWriting && lastBlock ? lastBlock.offset : start,
    blocks,
    underConstruction: open !== undefined,
    lastBlock,
    isLastBlockComplete: lastBlock !== undefined && !isWriting,
  };
}
