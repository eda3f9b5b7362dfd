/** The facts that `hdfs fsck` and `dfsadmin` ask for about files and their blocks. */
import { fileNotFound } from '../../../common/errors.ts';
import { childPath } from '../../../common/fs/path.ts';
import type { FsckBlock, FsckEntry, FsckReplica } from '../../protocol/fsck-protocol.ts';
import type { DataNode } from '../blocks/data-nodes.ts';
import { dialableId, extendedBlock, storageIdOf } from '../blocks/located-blocks.ts';
import type { Block } from '../namespace/block-table.ts';
import type { Inode } from '../namespace/inode-table.ts';
import type { OpenFile } from '../namespace/open-files.ts';
import { NONE } from '../namespace/slots.ts';
import { ROOT, type Resolved } from '../namespace/tree.ts';
import type { Namesystem } from '../namesystem.ts';
import type { Caller } from './caller.ts';
import { resolve } from './paths.ts';
import { Access, checkAccess } from './permissions.ts';

/** A directory whose children from `next` on are still to be visited. */
interface Frame {
  readonly inode: Inode;
  readonly path: string;
  next: number;
}

export function walk(
  fs: Namesystem,
  caller: Caller,
  { path, startAfter }: { path: string; startAfter?: string },
): { entries: FsckEntry[]; hasMore: boolean } {
  const { tree } = fs;
  const top = resolve(fs, caller, path);
  if (top.inode === NONE) throw fileNotFound(`Path '${path}' does not exist`);
  const entries = startAfter === undefined ? [entryOf(fs, caller, top.inode, top.path)] : [];
  const frames = framesBehind(fs, top, startAfter === undefined ? top : resolve(fs, caller, startAfter));
  for (let budget = fs.limits.listingPage; budget > 0 && frames.length > 0;) {
    const frame = frames[frames.length - 1];
    checkAccess(fs, caller, frame.inode, Access.list);
    const inode = tree.directory(frame.inode).children.at(frame.next++);
    if (inode === undefined) {
      frames.pop();
      continue;
    }
    const entry = entryOf(fs, caller, inode, childPath(frame.path, tree.inodes.names.text(inode)));
    entries.push(entry);
    if (entry.isDirectory) frames.push({ inode, path: entry.path, next: 0 });
    budget -= entry.blocks.length || 1;
  }
  return { entries, hasMore: frames.length > 0 };
}

export function findBlock(fs: Namesystem, caller: Caller, blockId: number): FsckEntry | undefined {
  const block = fs.tree.blocks.find(blockId);
  const file = fs.tree.blocks.file[block];
  if (!fs.tree.isWithin(file, ROOT)) return undefined;
  const { path } = resolve(fs, caller, fs.tree.pathOf(file));
  return entryOf(fs, caller, file, path, [block]);
}

/** One page of the files under `path`, once for each block that has no good replica. */
export function corruptFiles(
  fs: Namesystem,
  caller: Caller,
  { path, cookie }: { path: string; cookie?: string },
): { paths: string[]; cookie: string } {
  const { tree, replicas } = fs;
  const top = resolve(fs, caller, path).inode;
  const paths: string[] = [];
  let block = Math.max(1, Number.parseInt(cookie ?? '') || 1);
  for (; top !== NONE && block < tree.blocks.end && paths.length < fs.limits.listingPage; block++) {
    const file = tree.blocks.file[block];
    if (file === NONE || replicas.isLocated(block) || tree.writerOf(block)) continue;
    if (tree.isWithin(file, top)) paths.push(tree.pathOf(file));
  }
  return { paths, cookie: String(block) };
}

/** In the order of their ids. */
export function openFiles(
  fs: Namesystem,
  caller: Caller,
  { afterFileId, types, path }: { afterFileId: number; types: readonly string[]; path: string },
): OpenFile[] {
  const top = resolve(fs, caller, path).inode;
  const wantsAll = types.length === 0 || types.includes('ALL_OPEN_FILES');
  const blocksDecommission = ({ pipeline }: OpenFile): boolean =>
    fs.nodes.liveAmong(pipeline).some((node) => node.adminState === 'DECOMMISSION_INPROGRESS');
  return fs.tree.openFiles
    .all()
    .filter((file) => file.fileId > afterFileId && fs.tree.isWithin(file.inode, top))
    .filter((file) => wantsAll || blocksDecommission(file))
    .sort((a, b) => a.fileId - b.fileId);
}

/** The directories from `top` down to where the walk left off, each at the first child that it has not seen. */
function framesBehind({ tree }: Namesystem, top: Resolved, { trail, names }: Resolved): Frame[] {
  if (trail[top.names.length] !== top.inode) return [];
  return trail.flatMap((inode, depth) => {
    if (depth < top.names.length || !tree.isDirectory(inode)) return [];
    const next = depth < names.length ? tree.indexAfter(tree.directory(inode), names[depth]) : 0;
    return [{ inode, path: `/${names.slice(0, depth).join('/')}`, next }];
  });
}

function entryOf(
  fs: Namesystem,
  caller: Caller,
  inode: Inode,
  path: string,
  blocks = fs.tree.blocksOf(inode),
): FsckEntry {
  const { isDirectory, replication } = fs.tree.inodes.attributes(inode);
  const openForWrite = fs.tree.openFiles.at(inode) !== undefined;
  return {
    path,
    isDirectory,
    replication,
    openForWrite,
    blocks: blocks.map((block) => blockOf(fs, caller, block)),
  };
}

function blockOf(fs: Namesystem, caller: Caller, block: Block): FsckBlock {
  const replicaOn = (node: DataNode, state: FsckReplica['state']): FsckReplica => {
    return { node: dialableId(node, caller), storageId: storageIdOf(node), rack: node.rack, state };
  };
  const writer = fs.tree.writerOf(block);
  const good = writer ? fs.nodes.liveAmong(writer.pipeline) : fs.replicas.holders(block);
  const replicas = [
    ...good.map((node) => replicaOn(node, stateOf(node))),
    ...fs.replicas.badReplicas(block).map(({ node }) => replicaOn(node, 'CORRUPT')),
  ];
  return { block: extendedBlock(fs, block), replicas, underConstruction: writer !== undefined };
}

function stateOf({ adminState }: DataNode): FsckReplica['state'] {
  if (adminState === 'NORMAL') return 'LIVE';
  return adminState === 'DECOMMISSIONED' ? adminState : 'DECOMMISSIONING';
}
