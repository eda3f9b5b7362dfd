import { illegalArgument, ioError, messageOf } from '../../common/errors.ts';
import { childPath } from '../../common/fs/path.ts';
import { parseSize } from '../../common/config/setting.ts';
import type { Inode } from '../../hdfs/namenode/namespace/inode-table.ts';
import type { Namespace } from '../../hdfs/namenode/namespace/namespace.ts';
import { ROOT, type Tree } from '../../hdfs/namenode/namespace/tree.ts';
import { modeString } from '../../hdfs/namenode/requests/permissions.ts';
import { readImage } from '../../hdfs/namenode/storage/image-reader.ts';
import type { Command } from '../command.ts';
import { localTime } from '../../common/stock-format.ts';
import { readViewerRequest, XML_DECLARATION, xmlElements } from './offline-viewer.ts';

type Processor = (
  namespace: Namespace,
  options: Readonly<Record<string, string | undefined>>,
) => Iterable<string>;

const USAGE = `Usage: hdfs oiv -i FSIMAGE [-o OUTPUT_FILE] [-p XML|Delimited|FileDistribution]
                [-delimiter TEXT] [-maxSize BYTES] [-step BYTES]
Prints an image of the namespace. The NameNode need not be running.
An image is also a SQLite database: try  sqlite3 FSIMAGE 'SELECT * FROM files'`;

const COLUMNS =
  `Path Replication ModificationTime AccessTime PreferredBlockSize BlocksCount FileSize NSQUOTA DSQUOTA
  Permission UserName GroupName`.split(/\s+/);

/** Parents before their children. */
function* everyInode(tree: Tree): Generator<{ inode: Inode; path: string }> {
  const unvisited = [{ inode: ROOT, path: '/' }];
  for (let next = unvisited.pop(); next; next = unvisited.pop()) {
    yield next;
    if (!tree.isDirectory(next.inode)) continue;
    for (const inode of tree.directory(next.inode).children.toReversed()) {
      unvisited.push({ inode, path: childPath(next.path, tree.inodes.names.text(inode)) });
    }
  }
}

function inodeXml(tree: Tree, inode: Inode): string {
  const { inodes, blocks } = tree;
  const { isDirectory, owner, group, mode, replication, blockSize } = inodes.attributes(inode);
  const head = {
    id: inodes.id[inode],
    type: isDirectory ? 'DIRECTORY' : 'FILE',
    name: inodes.names.text(inode),
  };
  const mtime = inodes.modifiedAt[inode];
  const permission = `${owner}:${group}:${mode.toString(8).padStart(4, '0')}`;
  if (isDirectory) {
    const { nameQuota, spaceQuota } = tree.directory(inode);
    return xmlElements({ ...head, mtime, permission, nsquota: nameQuota, dsquota: spaceQuota });
  }
  const blockXml = tree.blocksOf(inode).map((block) => {
    return `<block>${xmlElements({ id: blocks.id[block], genstamp: blocks.stamp[block], numBytes: blocks.length[block] })}</block>`;
  });
  const open = tree.openFiles.at(inode);
  const writer = open && xmlElements({ clientName: open.holder, clientMachine: open.machine });
  return [
    xmlElements({
      ...head,
      replication,
      mtime,
      atime: inodes.accessedAt[inode],
      preferredBlockSize: blockSize,
      permission,
    }),
    blockXml.length > 0 ? `<blocks>${blockXml.join('\n')}</blocks>` : '',
    writer ? `<file-under-construction>${writer}</file-under-construction>` : '',
  ].join('');
}

const XML: Processor = function* ({ tree, last }) {
  const { id, count } = tree.inodes;
  const counters = { genstampV2: last.stamp, lastAllocatedBlockId: last.blockId, txid: last.txid };
  yield* [XML_DECLARATION, `<fsimage><NameSection>${xmlElements(counters)}</NameSection>`];
  yield `<INodeSection>${xmlElements({ lastInodeId: last.inodeId, numInodes: count })}`;
  for (const { inode } of everyInode(tree)) yield `<inode>${inodeXml(tree, inode)}</inode>`;
  yield* ['</INodeSection>', '<INodeDirectorySection>'];
  for (const { inode } of everyInode(tree)) {
    const children = tree.isDirectory(inode) ? tree.directory(inode).children : [];
    const childXml = children.map((child) => xmlElements({ child: id[child] })).join('');
    if (childXml) yield `<directory>${xmlElements({ parent: id[inode] })}${childXml}</directory>`;
  }
  yield* ['</INodeDirectorySection>', '</fsimage>'];
};

const Delimited: Processor = function* ({ tree }, { delimiter = '\t' }) {
  const quoted = (text: string): string =>
    text.includes(delimiter) || /["\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  const minuteOf = (time: number): string => localTime(time).slice(0, -3);
  yield COLUMNS.join(delimiter);
  for (const { inode, path } of everyInode(tree)) {
    const attributes = tree.inodes.attributes(inode);
    const { isDirectory, replication, blockSize, owner, group } = attributes;
    const { nameQuota = 0, spaceQuota = 0 } = isDirectory ? tree.directory(inode) : {};
    const times = [tree.inodes.modifiedAt[inode], tree.inodes.accessedAt[inode]].map(minuteOf);
    const sizes = [blockSize, tree.blocksOf(inode).length, tree.lengthOf(inode), nameQuota, spaceQuota];
    const row = [path, replication, ...times, ...sizes, modeString(attributes), owner, group];
    yield row.map((cell) => quoted(String(cell))).join(delimiter);
  }
};

const FileDistribution: Processor = function* ({ tree }, { maxSize = '128g', step = '2m' }) {
  const [limit, stepBytes] = [maxSize, step].map(parseSize);
  if (stepBytes <= 0) throw illegalArgument('-step must be at least 1');
  const filesBySize = new Map<number, number>();
  let maxFileSize = 0;
  for (const { inode } of everyInode(tree)) {
    if (tree.isDirectory(inode)) continue;
    const length = tree.lengthOf(inode);
    const size = Math.ceil(Math.min(length, limit) / stepBytes) * stepBytes;
    filesBySize.set(size, (filesBySize.get(size) ?? 0) + 1);
    maxFileSize = Math.max(maxFileSize, length);
  }
  yield 'Size\tNumFiles';
  for (const [size, count] of [...filesBySize].sort(([a], [b]) => a - b)) yield `${size}\t${count}`;
  const { files, directories, space } = tree.usageOf(ROOT);
  const totals = {
    totalFiles: files,
    totalDirectories: directories,
    totalBlocks: tree.blocks.count,
    totalSpace: space,
    maxFileSize,
  };
  for (const [name, total] of Object.entries(totals)) yield `${name} = ${total}`;
};

export const command: Command = async (args, { stdout }) => {
  const viewer = {
    usage: USAGE,
    processors: { XML, Delimited, FileDistribution },
    options: ['delimiter', 'maxSize', 'step'],
  };
  const request = await readViewerRequest(viewer, args, stdout);
  if (!request) return 0;
  const namespace = await readImage(request.input).catch((cause: unknown) => {
    throw ioError(`${request.inputPath} is not a readable Tusker fsimage: ${messageOf(cause)}`, { cause });
  });
  await request.print(request.processor(namespace, request.options));
  return 0;
};
