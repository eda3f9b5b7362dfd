import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { JobContext } from '../../api/context.ts';
import type { InputFormat, RecordBlock } from '../../api/input-format.ts';
import { requestedMaps } from '../format-settings.ts';
import { rangeSplits, type RangeSplit } from '../generated-input.ts';
import type { Row } from './row.ts';
import { naming, openDatabase, type Database } from './sqlite.ts';

const BLOCK_ROWS = 1024;

export interface DatabaseSource {
  /** A SQLite file, named like any other input: in HDFS, or `file:///...` where every worker sees it. */
  readonly database: string;
  /** A SELECT that gives its rows in the same order each time. */
  readonly query: string;
}

export interface DatabaseSplit extends RangeSplit {
  readonly uri: string;
}

/** SQLite reads only local files, so any other is copied under `scratch` for as long as it is open. */
async function openAnywhere(
  uri: string,
  { fileSystems }: JobContext,
  scratch: string,
): Promise<{ db: Database; close: () => Promise<void> }> {
  const { fs, path } = await fileSystems.resolve(uri);
  const directory = await mkdtemp(join(scratch, 'database-'));
  const removeCopy = (): Promise<void> => rm(directory, { recursive: true });
  try {
    const file = fs.uri === 'file://' ? path : join(directory, 'copy.db');
    if (file !== path) await pipeline(await fs.open(path), createWriteStream(file));
    const db = await openDatabase(file, uri, true);
    return { db, close: () => (db.close(), removeCopy()) };
  } catch (error) {
    await removeCopy();
    throw error;
  }
}

function withPlainNumbers(row: Row): Row {
  for (const [column, value] of Object.entries(row)) {
    if (typeof value === 'bigint' && Number.isSafeInteger(Number(value))) row[column] = Number(value);
  }
  return row;
}

/** The rows of a query, keyed by their number from 0 and shared among `mapreduce.job.maps` maps. */
export function databaseInput<R = Row>(source: DatabaseSource): InputFormat<number, R, DatabaseSplit> {
  // The line ends keep a closing comment from swallowing the bracket.
  const subquery = `(\n${source.query.replace(/[\s;]+$/, '')}\n)`;
  return {
    async splits(context) {
      const uri = await context.fileSystems.qualify(source.database);
      const { db, close } = await openAnywhere(uri, context, tmpdir());
      try {
        const count = naming(
          uri,
          () => db.prepare(`SELECT count(*) FROM ${subquery}`).pluck().get() as number,
        );
        return rangeSplits(count, context.conf.get(requestedMaps)).map((range) => ({ ...range, uri }));
      } finally {
        await close();
      }
    },

    async *read({ uri, first, count }, context) {
      const { db, close } = await openAnywhere(uri, context, context.workDirectory);
      const blockOf = (rows: R[], start: number): RecordBlock<number, R> => ({
        progress: (start + rows.length) / count,
        forEach: (visit) => rows.forEach((row, index) => visit(first + start + index, row)),
      });
      try {
        const select = db.prepare<number[], Row>(`SELECT * FROM ${subquery} LIMIT ? OFFSET ?`).safeIntegers();
        let rows: R[] = [];
        let start = 0;
        for (const row of select.iterate(count, first)) {
          if (rows.push(withPlainNumbers(row) as R) < BLOCK_ROWS) continue;
          yield blockOf(rows, start);
          start += rows.length;
          rows = [];
        }
        if (rows.length > 0) yield blockOf(rows, start);
      } finally {
        await close();
      }
    },
  };
}
