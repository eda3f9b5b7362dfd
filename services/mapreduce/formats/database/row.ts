// Apart from sqlite.ts, so that a job's types do not need those of better-sqlite3.

/** An integer is a bigint only where a number cannot hold it. */
export type SqlValue = string | number | bigint | Buffer | null;
export type Row = Record<string, SqlValue>;
