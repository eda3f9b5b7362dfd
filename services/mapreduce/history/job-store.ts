import { openStateDatabase, type StateDatabase } from '../../common/state-database.ts';
import type { JobDescription } from '../hosts/job-description.ts';
import { summaryOf, type JobRecord, type JobSummary } from './job-record.ts';

const FORMAT_VERSION = 1;

const SCHEMA = `
  CREATE TABLE starts (time INTEGER NOT NULL);
  CREATE TABLE active_jobs (id TEXT PRIMARY KEY, description TEXT NOT NULL, run INTEGER NOT NULL, outcome TEXT);
  CREATE TABLE history (id TEXT PRIMARY KEY, finished_at INTEGER NOT NULL, summary TEXT NOT NULL, record TEXT NOT NULL);
  CREATE INDEX history_by_age ON history (finished_at)`;

export interface ActiveJob {
  readonly job: JobDescription;
  readonly run: number;
  /** Decided, but perhaps not yet carried out. */
  readonly outcome?: JobRecord;
}

/** The JobTracker's memory: the jobs that it has accepted, and how they ended. Every change is synced. */
export class JobStore {
  private readonly database: StateDatabase;

  constructor(path: string) {
    this.database = openStateDatabase(path, FORMAT_VERSION, SCHEMA);
  }

  /** A time that no earlier start was given, however the clock has moved. Job ids are made from it. */
  recordStart(wallTime: number): number {
    const sql = 'INSERT INTO starts SELECT max(?, coalesce(max(time), 0) + 1) FROM starts RETURNING time';
    return this.database.prepare(sql).pluck().get(wallTime) as number;
  }

  /** The jobs that an earlier JobTracker left unfinished, oldest first, each with its next run number. */
  resume(): ActiveJob[] {
    this.database.exec('UPDATE active_jobs SET run = run + 1');
    type Row = { description: string; run: number; outcome: string | null };
    const rows = this.database.prepare<[], Row>('SELECT * FROM active_jobs ORDER BY rowid').all();
    return rows.map(({ description, run, outcome }) => ({
      job: JSON.parse(description) as JobDescription,
      run,
      outcome: outcome === null ? undefined : (JSON.parse(outcome) as JobRecord),
    }));
  }

  has(id: string): boolean {
    const sql = 'SELECT 1 FROM active_jobs WHERE id = @id UNION SELECT 1 FROM history WHERE id = @id';
    return this.database.prepare(sql).get({ id }) !== undefined;
  }

  accept(job: JobDescription): void {
    this.database.prepare('INSERT INTO active_jobs VALUES (?, ?, 1, NULL)').run(job.id, JSON.stringify(job));
  }

  decide(record: JobRecord): void {
    this.database
      .prepare('UPDATE active_jobs SET outcome = ? WHERE id = ?')
      .run(JSON.stringify(record), record.id);
  }

  /** Moves a job into history, and drops from there those that ended before `keepSince`. */
  finish(record: JobRecord, keepSince: number): void {
    const { database } = this;
    const row = [record.id, record.finishedAt, JSON.stringify(summaryOf(record)), JSON.stringify(record)];
    database.transaction(() => {
      database.prepare('DELETE FROM history WHERE finished_at < ?').run(keepSince);
      database.prepare('DELETE FROM active_jobs WHERE id = ?').run(record.id);
      database.prepare('INSERT INTO history VALUES (?, ?, ?, ?)').run(row);
    })();
  }

  record(id: string): JobRecord | undefined {
    const text = this.database
      .prepare<[string], string>('SELECT record FROM history WHERE id = ?')
      .pluck()
      .get(id);
    return text === undefined ? undefined : (JSON.parse(text) as JobRecord);
  }

  /** The latest to end, oldest first. */
  history(limit: number): JobSummary[] {
    const sql = 'SELECT summary FROM history ORDER BY finished_at DESC LIMIT ?';
    const texts = this.database.prepare<[number], string>(sql).pluck().all(limit);
    return texts.reverse().map((text) => JSON.parse(text) as JobSummary);
  }

  close(): void {
    this.database.close();
  }
}
