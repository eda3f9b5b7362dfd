/** An fsimage is a SQLite database. See docs/formats/namenode.md. */
import type { Database } from 'better-sqlite3';

export const IMAGE_VERSION = 1;

export const IMAGE_SCHEMA = `
  PRAGMA user_version = ${IMAGE_VERSION};
  CREATE TABLE counters (txid INTEGER, inode_id INTEGER, block_id INTEGER, gen_stamp INTEGER);
  CREATE TABLE attributes (
    ref INTEGER PRIMARY KEY, is_directory INTEGER, owner TEXT, "group" TEXT, mode INTEGER,
    replication INTEGER, block_size INTEGER);
  CREATE TABLE inodes (
    ref INTEGER PRIMARY KEY, parent INTEGER, name TEXT, id INTEGER, attributes INTEGER,
    mtime INTEGER, atime INTEGER);
  CREATE TABLE blocks (ref INTEGER PRIMARY KEY, inode INTEGER, id INTEGER, gen_stamp INTEGER, length INTEGER);
  CREATE TABLE quotas (inode INTEGER PRIMARY KEY, name_quota INTEGER, space_quota INTEGER);
  CREATE TABLE open_files (inode INTEGER PRIMARY KEY, holder TEXT, machine TEXT, last_block TEXT, pipeline TEXT);
  CREATE TABLE retry_cache (generation INTEGER, client_id TEXT, call_ids TEXT, results TEXT);
  CREATE TABLE datanodes (uuid TEXT);
  CREATE VIEW files AS
    WITH RECURSIVE paths (ref, path) AS (
      SELECT 1, ''
      UNION ALL
      SELECT inodes.ref, path || '/' || name FROM paths JOIN inodes ON parent = paths.ref)
    SELECT iif(path = '', '/', path) AS path, ref, id, is_directory, owner, "group", mode, replication,
      block_size, mtime, atime, coalesce(block_count, 0) AS block_count, coalesce(length, 0) AS length
    FROM paths JOIN inodes USING (ref)
      JOIN (SELECT ref AS attributes, is_directory, owner, "group", mode, replication, block_size
        FROM attributes) USING (attributes)
      LEFT JOIN (SELECT inode AS ref, count(*) AS block_count, sum(length) AS length
        FROM blocks GROUP BY inode) USING (ref);
`;

/** In memory: the bytes of an image pass through the platform's disk, like those of every other file. */
export async function openDatabase(bytes?: Buffer): Promise<Database> {
  const { default: Sqlite } = await import('better-sqlite3');
  return new Sqlite(bytes ?? ':memory:');
}
