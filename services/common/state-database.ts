import { chmodSync } from 'node:fs';
import Database from 'better-sqlite3';
import { ioError } from './errors.ts';

export type StateDatabase = Database.Database;

/** Opens or makes a master's SQLite file, in which every change is synced. It may hold secrets. */
export function openStateDatabase(path: string, format: number, schema: string): StateDatabase {
  const database = new Database(path);
  try {
    const found = database.pragma('user_version', { simple: true }) as number;
    if (found > format)
      throw ioError(`${path} has format ${found}, from a later Tusker. This one reads ${format}`);
    if (!database.memory) chmodSync(path, 0o600);
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
    if (found === 0)
      database.transaction(() => database.exec(`${schema}; PRAGMA user_version = ${format}`))();
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}
