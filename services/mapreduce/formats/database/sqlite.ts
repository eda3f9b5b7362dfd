import type BetterSqlite from 'better-sqlite3';
import { ioError, messageOf } from '../../../common/errors.ts';

export type Database = BetterSqlite.Database;

/** Tasks queue for SQLite's one write lock. */
const LOCK_WAIT_MS = 5 * 60_000;

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** `shownAs` is the name that the user knows the file by. */
export async function openDatabase(file: string, shownAs: string, readonly: boolean): Promise<Database> {
  const { default: Sqlite } = await import('better-sqlite3');
  return naming(shownAs, () => new Sqlite(file, { readonly, fileMustExist: true, timeout: LOCK_WAIT_MS }));
}

/** SQLite's messages do not say which database they are about. */
export function naming<T>(database: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    throw ioError(`Database ${database}: ${messageOf(cause)}`, { cause });
  }
}
