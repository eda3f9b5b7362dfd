import { ipcAddress } from '../../protocol/blocks.ts';
import type {
  Entry,
  MappedBlock,
  PageRequest,
  PathPage,
  Replica,
} from '../../protocol/inspection-protocol.ts';
import type { DataNode } from '../blocks/data-nodes.ts';
import type { Block } from '../namespace/block-table.ts';
import type { Inode } from '../namespace/inode-table.ts';
import type { Namesystem } from '../namesystem.ts';
import type { Caller } from '../requests/caller.ts';
import { existing, resolve } from '../requests/paths.ts';
import { Access, checkAccess } from '../requests/permissions.ts';
import { livenessOf } from './chronicle.ts';

const CHILDREN_PER_PAGE = 50;
const BLOCKS_PER_PAGE = 32;

/** Names that start alike are neighbours, so both ends of their run are found by bisection. */
function rangeOf({ tree }: Namesystem, children: readonly Inode[], prefix: string): [number, number] {
  const { names } = tree.inodes;
  const found = names.search(children, prefix);
  const first = found >= 0 ? found : ~found;
  let [low, high] = [first, children.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (names.text(children[middle]).startsWith(prefix)) low = middle + 1;
    else high = middle;
  }
  return [first, low];
}

/** Its cost does not grow with the directory. An offset past the end gives the last page. */
export function pathPage(fs: Namesystem, caller: Caller, request: PageRequest): PathPage {
  const { tree, poolId } = fs;
  const target = resolve(fs, caller, request.path);
  const inode = existing(target);
  const entry = entryOf(fs, inode);
  checkAccess(fs, caller, inode, entry.isDirectory ? Access.list : Access.read);
  const pageSize = entry.isDirectory ? CHILDREN_PER_PAGE : BLOCKS_PER_PAGE;
  const page = (total: number): PathPage => {
    const offset = Math.max(0, Math.min(request.offset, (Math.ceil(total / pageSize) - 1) * pageSize));
    return { path: target.path, entry, poolId, total, offset, pageSize, children: [], blocks: [], nodes: [] };
  };

  if (entry.isDirectory) {
    const directory = tree.directory(inode);
    const [first, end] = rangeOf(fs, directory.children, request.prefix);
    const empty = page(end - first);
    const start = first + empty.offset;
    const children = directory.children.slice(start, Math.min(end, start + pageSize));
    return { ...empty, children: children.map((child) => entryOf(fs, child)) };
  }
  const empty = page(entry.parts);
  const blocks = tree.blocksOf(inode).slice(empty.offset, empty.offset + pageSize);
  return {
    ...empty,
    blocks: blocks.map((block) => mapBlock(fs, block)),
    nodes: fs.nodes
      .all()
      .map((node) => ({ name: node.name, liveness: livenessOf(fs, node), ipc: ipcAddress(node.id) })),
  };
}

function entryOf({ tree }: Namesystem, inode: Inode): Entry {
  const { isDirectory, owner, group, mode, replication, blockSize } = tree.inodes.attributes(inode);
  return {
    ...{ isDirectory, owner, group, mode, replication, blockSize },
    name: tree.inodes.names.text(inode),
    length: tree.usageOf(inode).length,
    parts: (isDirectory ? tree.directory(inode).children : tree.blocksOf(inode)).length,
    modifiedAt: tree.inodes.modifiedAt[inode],
    isOpen: tree.openFiles.at(inode) !== undefined,
  };
}

function mapBlock({ tree, nodes, replicas, redundancy }: Namesystem, block: Block): MappedBlock {
  const on = (holders: readonly DataNode[], state: Replica['state']): Replica[] =>
    holders.map((node) => ({ node: node.name, state }));
  const writer = tree.writerOf(block);
  const copy = redundancy.copyOf(block);
  const corrupt = replicas.badReplicas(block).map(({ node }) => node);
  return {
    id: tree.blocks.id[block],
    stamp: tree.blocks.stamp[block],
    length: tree.blocks.length[block],
    replicas: [
      ...(writer ? on(nodes.liveAmong(writer.pipeline), 'writing') : on(replicas.holders(block), 'stored')),
      ...on(corrupt, 'corrupt'),
      ...on(copy?.targets ?? [], 'arriving'),
    ],
    copiedFrom: copy?.source?.name,
  };
}
