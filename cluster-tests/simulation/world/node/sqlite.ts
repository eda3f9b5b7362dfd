import Database from 'better-sqlite3';
import { Process } from '../process.ts';

/** A database that stays with its machine. SQLite is trusted to make each statement atomic and durable. */
export default function openDatabase(path) {
  const { disk } = Process.current.machine;
  const file = disk.tree.find(path) ?? { database: new Database(':memory:'), losePower() {} };
  disk.tree.plant(path, file);
  file.database.close = () => {};
  return file.database;
}
