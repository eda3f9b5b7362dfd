import type { Database, Statement } from 'better-sqlite3';
import type { Clock } from '../../../common/platform/clock.ts';
import { NO_QUOTA } from '../../protocol/file-messages.ts';
import type { Inode } from '../namespace/inode-table.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { NONE } from '../namespace/slots.ts';
import { ROOT, type Tree } from '../namespace/tree.ts';
import { IMAGE_SCHEMA, openDatabase } from './image-schema.ts';

const INODES_PER_SLICE = 2000;

/** The namespace must not change meanwhile, but it can be read: the work is done in slices. */
export async function writeImage(namespace: Namespace, txid: number, clock: Clock): Promise<Buffer> {
  const database = await openDatabase();
  try {
    database.exec(`PRAGMA journal_mode = OFF; ${IMAGE_SCHEMA} BEGIN`);
    writeSmallTables(database, namespace, txid);
    await writeTree(database, namespace.tree, clock);
    database.exec('COMMIT');
    return database.serialize();
  } finally {
    database.close();
  }
}

function inserter(database: Database, table: string, columnCount: number): Statement {
  return database.prepare(`INSERT INTO ${table} VALUES (${Array(columnCount).fill('?').join()})`);
}

function writeSmallTables(
  database: Database,
  { last, tree, retryCache, expectedNodes }: Namespace,
  txid: number,
): void {
  inserter(database, 'counters', 4).run(txid, last.inodeId, last.blockId, last.stamp);

  const attributes = inserter(database, 'attributes', 7);
  tree.inodes.attributeSets.forEach(({ isDirectory, owner, group, mode, replication, blockSize }, ref) =>
    attributes.run(ref, +isDirectory, owner, group, mode, replication, blockSize),
  );

  const calls = inserter(database, 'retry_cache', 4);
  retryCache.generations.forEach((histories, generation) => {
    for (const [clientId, { callIds, results }] of histories) {
      calls.run(generation, clientId, JSON.stringify(callIds), JSON.stringify(results));
    }
  });

  const nodes = inserter(database, 'datanodes', 1);
  for (const uuid of expectedNodes) nodes.run(uuid);
}

/** Numbers the inodes from 1: each directory's children in a run, in name order, somewhere behind it. */
async function writeTree(database: Database, tree: Tree, clock: Clock): Promise<void> {
  const { inodes, blocks } = tree;
  const inodeRows = inserter(database, 'inodes', 7);
  const blockRows = inserter(database, 'blocks', 5);
  const quotaRows = inserter(database, 'quotas', 3);
  const openFileRows = inserter(database, 'open_files', 5);
  const unlisted: { ref: number; children: Inode[] }[] = [{ ref: NONE, children: [ROOT] }];
  let ref = 0;

  const write = (inode: Inode, parent: number): void => {
    const { id, attributeSet, modifiedAt, accessedAt, names } = inodes;
    inodeRows.run(
      ++ref,
      parent,
      names.text(inode),
      id[inode],
      attributeSet[inode],
      modifiedAt[inode],
      accessedAt[inode],
    );
    if (tree.isDirectory(inode)) {
      const { children, nameQuota, spaceQuota } = tree.directory(inode);
      unlisted.push({ ref, children });
      if (nameQuota !== NO_QUOTA || spaceQuota !== NO_QUOTA) quotaRows.run(ref, nameQuota, spaceQuota);
    }
    for (const block of tree.blocksOf(inode)) {
      blockRows.run(null, ref, blocks.id[block], blocks.stamp[block], blocks.length[block]);
    }
    const open = tree.openFiles.at(inode);
    if (open) openFileRows.run(ref, open.holder, open.machine, open.lastBlock, JSON.stringify(open.pipeline));
  };

  for (let directory = unlisted.pop(); directory; directory = unlisted.pop()) {
    for (const child of directory.children) {
      write(child, directory.ref);
      if (ref % INODES_PER_SLICE === 0) await clock.breathe();
    }
  }
}
