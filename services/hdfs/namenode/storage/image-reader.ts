import type { Database } from 'better-sqlite3';
import { Namespace } from '../namespace/namespace.ts';
import type { OpenFile } from '../namespace/open-files.ts';
import { NONE } from '../namespace/slots.ts';
import type { Tree } from '../namespace/tree.ts';
import { IMAGE_VERSION, openDatabase } from './image-schema.ts';

const ROWS_PER_PAGE = 2000;

/** A fresh table numbers its rows as the image does, so an image's `ref` serves as the inode. */
export async function readImage(bytes: Buffer): Promise<Namespace> {
  const database = await openDatabase(bytes);
  try {
    const version = Number(database.pragma('user_version', { simple: true }));
    if (version !== IMAGE_VERSION) throw new Error(`its format is version ${version}, not ${IMAGE_VERSION}`);
    const namespace = new Namespace();
    readInodes(database, namespace.tree);
    readFileDetails(database, namespace.tree);
    readSmallTables(database, namespace);
    return namespace;
  } finally {
    database.close();
  }
}

function rowsOf<Row>(database: Database, table: string): Row[] {
  return database.prepare(`SELECT * FROM ${table}`).raw().all() as Row[];
}

/** Reads a large table by column, as JSON, which is several times quicker than a call for each row. */
function* pagesOf<Columns extends unknown[][]>(
  database: Database,
  table: string,
  columns: string[],
): Generator<Columns> {
  const arrays = columns.map((column) => `json_group_array(${column})`).join();
  const query = database.prepare(`SELECT ${arrays} FROM ${table} WHERE ref > ? AND ref <= ?`).raw();
  for (let after = 0; ; after += ROWS_PER_PAGE) {
    const texts = query.get(after, after + ROWS_PER_PAGE) as string[];
    const page = texts.map((text) => JSON.parse(text) as unknown[]) as Columns;
    if (page[0].length === 0) return;
    yield page;
  }
}

function readInodes(database: Database, tree: Tree): void {
  type AttributeRow = [number, number, string, string, number, number, number];
  const attributeSets = rowsOf<AttributeRow>(database, 'attributes').map(
    ([, isDirectory, owner, group, mode, replication, blockSize]) =>
      tree.inodes.intern({ isDirectory: isDirectory === 1, owner, group, mode, replication, blockSize }),
  );
  type Page = [number[], string[], number[], number[], number[], number[]];
  const pages = pagesOf<Page>(database, 'inodes', ['parent', 'name', 'id', 'attributes', 'mtime', 'atime']);
  for (const [parents, names, ids, attributes, mtimes, atimes] of pages) {
    names.forEach((name, i) => {
      const attributeSet = attributeSets[attributes[i]];
      const inode = tree.create({
        id: ids[i],
        name,
        attributeSet,
        modifiedAt: mtimes[i],
        accessedAt: atimes[i],
      });
      if (parents[i] !== NONE) tree.attach(inode, parents[i], name);
    });
  }
}

function readFileDetails(database: Database, tree: Tree): void {
  type Page = [number[], number[], number[], number[]];
  const pages = pagesOf<Page>(database, 'blocks', ['inode', 'id', 'gen_stamp', 'length']);
  for (const [files, ids, stamps, lengths] of pages) {
    for (let i = 0; i < files.length;) {
      const file = files[i];
      tree.resize(file, () => {
        for (; i < files.length && files[i] === file; i++) tree.addBlock(file, ids[i], stamps[i], lengths[i]);
      });
    }
  }
  type OpenFileRow = [number, string, string, OpenFile['lastBlock'], string];
  for (const [inode, holder, machine, lastBlock, nodes] of rowsOf<OpenFileRow>(database, 'open_files')) {
    const pipeline = JSON.parse(nodes) as string[];
    const fileId = tree.inodes.id[inode];
    tree.resize(inode, () => tree.openFiles.add({ inode, fileId, holder, machine, lastBlock, pipeline }));
  }
}

function readSmallTables(database: Database, { last, tree, retryCache, expectedNodes }: Namespace): void {
  [last.txid, last.inodeId, last.blockId, last.stamp] = rowsOf<number[]>(database, 'counters')[0];
  for (const [inode, nameQuota, spaceQuota] of rowsOf<number[]>(database, 'quotas')) {
    Object.assign(tree.directory(inode), { nameQuota, spaceQuota });
  }
  type CallRow = [number, string, string, string];
  for (const [generation, clientId, callIds, results] of rowsOf<CallRow>(database, 'retry_cache')) {
    const history = { callIds: JSON.parse(callIds) as number[], results: JSON.parse(results) as number[] };
    retryCache.generations[generation].set(clientId, history);
  }
  for (const [uuid] of rowsOf<string[]>(database, 'datanodes')) expectedNodes.add(uuid);
}
