import { isAbsolute } from 'node:path';
import { illegalArgument } from '../../../common/errors.ts';
import type { OutputFormat } from '../../api/output-format.ts';
import { jobId } from '../../api/settings.ts';
import type { SqlValue } from './row.ts';
import { naming, openDatabase, quoteName, type Database } from './sqlite.ts';

/** Which tasks have added their rows. The name carries the layout's version. */
const CREATE_LEDGER = `CREATE TABLE IF NOT EXISTS tusker_commits_v1 (
  job TEXT, task TEXT, target TEXT, attempt TEXT, PRIMARY KEY (job, task, target))`;
/** Changes no row if another attempt has been here. One attempt may come twice, for two of its outputs. */
const CLAIM_TASK = `INSERT INTO tusker_commits_v1 VALUES (?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET attempt = attempt WHERE attempt = excluded.attempt`;

export interface DatabaseTarget<K, V> {
  /** The absolute local path of a SQLite file that the client and every worker see. */
  readonly database: string;
  /** It must exist. */
  readonly table: string;
  readonly columns: readonly string[];
  /** A record's values, in the order of `columns`. */
  readonly row: (key: K, value: V) => SqlValue[];
}

/** SQLite would store the number 3 in a TEXT column as "3.0". */
const asStored = (value: SqlValue): SqlValue =>
  Number.isSafeInteger(value) ? BigInt(value as number) : value;

/**
 * Adds a row for each record. An attempt gathers its rows in a temporary table. If it may commit, one
 * transaction moves them and records the task, so a retry or a speculative twin never adds them again.
 */
export function databaseOutput<K, V>(target: DatabaseTarget<K, V>): OutputFormat<K, V> {
  const { database, table, columns, row } = target;
  const publish = `INSERT INTO main.${quoteName(table)} (${columns.map(quoteName).join()}) SELECT * FROM temp.staged`;

  async function connect(): Promise<Database> {
    if (!isAbsolute(database))
      throw illegalArgument(`The output database ${database} needs an absolute local path`);
    const db = await openDatabase(database, database, false);
    try {
      naming(database, () => {
        db.exec(`CREATE TEMP TABLE staged (${columns.map(quoteName).join()})`);
        db.prepare(publish);
      });
      return db;
    } catch (error) {
      db.close();
      throw error;
    }
  }

  return {
    writesFiles: false,
    check: async () => void (await connect()).close(),
    async open({ task, types }) {
      const db = await connect();
      const stage = db.prepare(`INSERT INTO temp.staged VALUES (${columns.map(() => '?').join()})`);
      const commit = db.transaction(() => {
        db.exec(CREATE_LEDGER);
        const claim = [task.conf.get(jobId), `${task.kind} ${task.partition}`, table, task.attemptId];
        if (db.prepare(CLAIM_TASK).run(claim).changes > 0) db.exec(publish);
      });
      return {
        write: (records) =>
          db.transaction(() => {
            while (records.next()) {
              stage.run(row(types.key.read(records.key), types.value.read(records.value)).map(asStored));
            }
          })(),
        close() {},
        commit() {
          naming(database, () => commit.immediate());
          db.close();
        },
        abort: () => void db.close(),
      };
    },
  };
}
