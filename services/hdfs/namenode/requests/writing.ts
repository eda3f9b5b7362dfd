/** The requests of a writer that holds a file's lease. */
import { fileNotFound, ioError } from '../../../common/errors.ts';
import type { InputOf } from '../../../common/protobuf/index.ts';
import { EMPTY_TOKEN } from '../../../common/rpc/token.ts';
import { blockName, type DatanodeId, type ExtendedBlock, type LocatedBlock } from '../../protocol/blocks.ts';
import { leaseExpired } from '../../protocol/errors.ts';
import { namesOf, type DataNode } from '../blocks/data-nodes.ts';
import { extendedBlock, locatedOn } from '../blocks/located-blocks.ts';
import { chooseTargets } from '../blocks/placement.ts';
import { RECOVERY_HOLDER, type OpenFile } from '../namespace/open-files.ts';
import { NONE } from '../namespace/slots.ts';
import type { Namesystem } from '../namesystem.ts';
import { isRetry, type Caller } from './caller.ts';
import { checkObjectCount, checkQuotas } from './limits.ts';
import { resolve } from './paths.ts';

type Located = InputOf<typeof LocatedBlock>;
type NodeList = readonly { readonly id: DatanodeId }[];

interface WriterRequest {
  readonly path: string;
  readonly clientName: string;
  /** It finds the file even after a rename. Without it, the path does. */
  readonly fileId: number;
}

interface AddBlockRequest extends WriterRequest {
  readonly previous?: ExtendedBlock;
  readonly excluded: NodeList;
  readonly flags: readonly string[];
  readonly clientNodeName?: string;
}

const uuidsOf = (nodes: NodeList): string[] => nodes.map(({ id }) => id.datanodeUuid);

/** The block that is being written, with its nodes in pipeline order. */
export function locatePipeline(fs: Namesystem, caller: Caller, { inode, pipeline }: OpenFile): Located {
  const block = extendedBlock(fs, fs.tree.inodes.lastBlock[inode]);
  return locatedOn(block, fs.tree.lengthOf(inode) - block.numBytes, fs.nodes.liveAmong(pipeline), caller);
}

/** Undefined while no DataNode has reported the previous block. */
export function addBlock(fs: Namesystem, caller: Caller, request: AddBlockRequest): Located | undefined {
  const { tree, namespace } = fs;
  fs.safeMode.check('Cannot add block to ', request.path);
  const file = leasedFile(fs, caller, request);
  const { inode } = file;
  const path = tree.pathOf(inode);
  if (isRepeatedAddBlock(fs, file, request.previous)) {
    if (fs.nodes.liveAmong(file.pipeline).length > 0) return locatePipeline(fs, caller, file);
    fs.commit({ op: 'OP_ABANDON_BLOCK', path });
  }
  if (!completeLastBlock(fs, file, request.previous)) return undefined;

  const { blockSize, replication } = tree.inodes.attributes(inode);
  const blockCount = tree.blocksOf(inode).length;
  if (blockCount >= fs.limits.blocksPerFile) {
    throw ioError(
      'File has reached the limit on maximum number of blocks (dfs.namenode.fs-limits.max-blocks-per-file): ' +
        `${blockCount} >= ${fs.limits.blocksPerFile}`,
    );
  }
  checkObjectCount(fs);
  const targets = choosePipeline(fs, caller, request, file);
  checkQuotas(fs, tree.inodes.parent[inode], { space: blockSize * replication });
  const block = { blockId: namespace.last.blockId + 1, genStamp: namespace.last.stamp + 1 };
  fs.commit({ op: 'OP_ADD_BLOCK', path, ...block, pipeline: targets.map((node) => node.uuid) });
  fs.log.info(
    `Allocated ${tree.blocks.name(tree.inodes.lastBlock[inode])} for ${path} on ${namesOf(targets)}`,
  );
  return locatePipeline(fs, caller, file);
}

export function abandonBlock(
  fs: Namesystem,
  caller: Caller,
  request: WriterRequest & { block: ExtendedBlock },
): void {
  const { tree } = fs;
  fs.safeMode.check(`Cannot abandon block ${blockName(request.block)} for file`, request.path);
  const file = leasedFile(fs, caller, request);
  const block = tree.inodes.lastBlock[file.inode];
  if (file.lastBlock !== 'writing' || tree.blocks.id[block] !== request.block.blockId) return;
  if (tree.blocks.length[block] > 0)
    throw ioError(`Cannot abandon ${tree.blocks.name(block)}: it holds data`);
  fs.commit({ op: 'OP_ABANDON_BLOCK', path: tree.pathOf(file.inode) });
}

/** False while no DataNode has reported the last block. */
export function complete(
  fs: Namesystem,
  caller: Caller,
  request: WriterRequest & { last?: ExtendedBlock },
): boolean {
  fs.safeMode.check('Cannot complete file ', request.path);
  if (isClosedAs(fs, request)) return true;
  const file = leasedFile(fs, caller, request);
  if (!completeLastBlock(fs, file, request.last)) return false;
  fs.commit({ op: 'OP_CLOSE', path: fs.tree.pathOf(file.inode), timestamp: fs.clock.wallTime() });
  return true;
}

export function fsync(
  fs: Namesystem,
  caller: Caller,
  request: WriterRequest & { lastBlockLength: number },
): void {
  const { tree } = fs;
  fs.safeMode.check('Cannot fsync file ', request.path);
  const { inode, lastBlock, pipeline } = leasedFile(fs, caller, request);
  const block = tree.inodes.lastBlock[inode];
  const numBytes = request.lastBlockLength;
  if (lastBlock !== 'writing' || numBytes <= tree.blocks.length[block]) return;
  const genStamp = tree.blocks.stamp[block];
  fs.commit({
    op: 'OP_UPDATE_BLOCKS',
    path: tree.pathOf(inode),
    genStamp,
    numBytes,
    pipeline: [...pipeline],
  });
}

/** The pipeline's remaining nodes, then as many new ones as can be found. */
export function getAdditionalDatanode(
  fs: Namesystem,
  caller: Caller,
  request: WriterRequest & {
    block: ExtendedBlock;
    existing: NodeList;
    excluded: NodeList;
    additionalCount: number;
  },
): Located {
  fs.safeMode.check('Cannot add datanode; src=', request.path);
  const { inode } = leasedFile(fs, caller, request);
  const existing = uuidsOf(request.existing).flatMap((uuid) => fs.nodes.find(uuid) ?? []);
  const excluded = uuidsOf(request.excluded);
  const added = chooseTargets(fs.nodes, fs.random, {
    count: request.additionalCount,
    bytes: fs.tree.inodes.attributes(inode).blockSize,
    existing,
    isExcluded: (node) =>
      excluded.includes(node.uuid) || node.orders.doomedStamp(request.block.blockId) !== undefined,
  });
  return locatedOn(request.block, -1, [...existing, ...added], caller);
}

/** Only issues a stamp. The block takes it in `updatePipeline`, which some clients never call. */
export function updateBlockForPipeline(
  fs: Namesystem,
  { block, clientName }: { block: ExtendedBlock; clientName: string },
): Located {
  fs.safeMode.check('Cannot get a new generation stamp for block ', blockName(block));
  writerOf(fs, block, clientName);
  return {
    block: { ...block, generationStamp: fs.openBlocks.issueStamp() },
    offset: -1,
    corrupt: false,
    token: EMPTY_TOKEN,
  };
}

export function updatePipeline(
  fs: Namesystem,
  caller: Caller,
  request: { clientName: string; oldBlock: ExtendedBlock; newBlock: ExtendedBlock; nodes: DatanodeId[] },
): void {
  fs.safeMode.check('Pipeline not updated');
  if (isRetry(fs, caller)) return;
  const file = writerOf(fs, request.oldBlock, request.clientName);
  const current = extendedBlock(fs, fs.tree.inodes.lastBlock[file.inode]);
  const { generationStamp, numBytes } = request.newBlock;
  if (generationStamp <= current.generationStamp || numBytes < current.numBytes) {
    throw ioError(
      `Update ${blockName(current)} (len = ${current.numBytes}) to an older state: ` +
        `${blockName(request.newBlock)} (len = ${numBytes})`,
    );
  }
  if (generationStamp > fs.namespace.last.stamp || request.nodes.length === 0) {
    throw ioError(`The new pipeline of ${blockName(current)} needs a DataNode, and a stamp that was issued`);
  }
  const pipeline = request.nodes.map((node) => node.datanodeUuid);
  fs.openBlocks.changePipeline(file, generationStamp, numBytes, pipeline, caller.call);
}

function leasedFile(fs: Namesystem, caller: Caller, { path, clientName, fileId }: WriterRequest): OpenFile {
  const { openFiles, inodes } = fs.tree;
  const file = fileId ? openFiles.withId(fileId) : openFiles.at(resolve(fs, caller, path).inode);
  if (file) return heldBy(fs, file, clientName);
  const { inode } = resolve(fs, caller, path);
  const subject = `${path} (inode ${fileId}) Holder ${clientName} does not have it open.`;
  if (inode === NONE || (fileId && inodes.id[inode] !== fileId))
    throw fileNotFound(`File does not exist: ${subject}`);
  throw leaseExpired(`File is not open for writing: ${subject}`);
}

function writerOf(fs: Namesystem, claimed: ExtendedBlock, clientName: string): OpenFile {
  const file = fs.tree.writerOf(fs.tree.blocks.find(claimed.blockId));
  if (!file) throw ioError(`${blockName(claimed)} does not exist or is not under construction`);
  return heldBy(fs, file, clientName);
}

function heldBy({ tree, leases }: Namesystem, file: OpenFile, clientName: string): OpenFile {
  if (file.holder !== clientName || clientName === RECOVERY_HOLDER) {
    const subject = `${tree.pathOf(file.inode)} (inode ${file.fileId})`;
    throw leaseExpired(`Client (=${clientName}) is not the lease owner (=${file.holder}): ${subject}`);
  }
  leases.renew(clientName);
  return file;
}

/** The writer never heard of the empty block that its first try allocated. */
function isRepeatedAddBlock(
  { tree }: Namesystem,
  file: OpenFile,
  previous: ExtendedBlock | undefined,
): boolean {
  const { blocks } = tree;
  const last = tree.inodes.lastBlock[file.inode];
  if (file.lastBlock !== 'writing' || blocks.length[last] > 0) return false;
  return !previous || previous.blockId === blocks.id[blocks.previous[last]];
}

/** Whether the file is closed with the very last block that the writer names, as after a lost reply. */
function isClosedAs(
  fs: Namesystem,
  { path, fileId, last }: WriterRequest & { last?: ExtendedBlock },
): boolean {
  const { tree } = fs;
  if (tree.openFiles.withId(fileId)) return false;
  const inode = last ? tree.blocks.file[tree.blocks.find(last.blockId)] : tree.resolve(path).inode;
  if (inode === NONE || tree.isDirectory(inode) || tree.openFiles.at(inode)) return false;
  if (fileId && tree.inodes.id[inode] !== fileId) return false;
  if (!last) return true;
  const actual = extendedBlock(fs, tree.inodes.lastBlock[inode]);
  return blockName(actual) === blockName(last) && actual.numBytes === last.numBytes;
}

function completeLastBlock(fs: Namesystem, file: OpenFile, claimed: ExtendedBlock | undefined): boolean {
  const { tree } = fs;
  const actual = extendedBlock(fs, tree.inodes.lastBlock[file.inode]);
  const { blockId, generationStamp, numBytes } = claimed ?? actual;
  if (
    blockId !== actual.blockId ||
    generationStamp !== actual.generationStamp ||
    numBytes < actual.numBytes
  ) {
    throw ioError(
      `The last block of ${tree.pathOf(file.inode)} is ${blockName(actual)} with ${actual.numBytes} bytes, ` +
        `but its writer names blk_${blockId}_${generationStamp} with ${numBytes}`,
    );
  }
  return file.lastBlock === 'complete' || fs.openBlocks.tryToComplete(file, numBytes);
}

function choosePipeline(
  fs: Namesystem,
  caller: Caller,
  request: AddBlockRequest,
  file: OpenFile,
): DataNode[] {
  const { blockSize, replication } = fs.tree.inodes.attributes(file.inode);
  const { clientNodeName, flags } = request;
  const excluded = uuidsOf(request.excluded);
  const local = [...fs.nodes.named(clientNodeName), fs.nodes.aloneAt(caller.machine) ?? []].flat();
  const targets = chooseTargets(fs.nodes, fs.random, {
    count: replication,
    bytes: blockSize,
    existing: [],
    isExcluded: (node) => excluded.includes(node.uuid),
    local: flags.length === 0 && !caller.isOutside ? local : [],
  });
  if (targets.length >= fs.limits.minReplication) return targets;
  const fullCount = fs.nodes.inService.filter((node) => node.remaining < blockSize).length;
  throw ioError(
    `File ${request.path} could only be written to ${targets.length} of the ${fs.limits.minReplication} ` +
      `minReplication nodes. There are ${fs.nodes.live().length} datanode(s) running and ${excluded.length} ` +
      `node(s) are excluded in this operation.` +
      (fullCount > 0 ? ` ${fullCount} node(s) have no room for a block of ${blockSize} bytes.` : ''),
  );
}
