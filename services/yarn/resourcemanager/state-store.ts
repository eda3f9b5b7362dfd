import { join } from 'node:path';
import type { DaemonContext } from '../../common/daemon.ts';
import { toError } from '../../common/errors.ts';
import { openStateDatabase, type StateDatabase } from '../../common/state-database.ts';
import { LaunchContext } from '../protocol/index.ts';
import { stateDirectory } from '../settings.ts';
import type { ApplicationRecord } from './application.ts';

export interface ClusterIdentity {
  /** The time of this start, and later than every earlier one, so that no application id is used twice. */
  readonly timestamp: number;
  /** How many starts came before this one. */
  readonly epoch: number;
  /** Signs tokens, which therefore outlive a restart. */
  readonly secret: Buffer;
}

export interface StoredApplication {
  readonly record: ApplicationRecord;
  /** Dropped when the application ends, since it holds the user's secrets. */
  readonly master?: LaunchContext;
}

/** Each change is durable when its call returns. */
export interface StateStore {
  readonly identity: ClusterIdentity;
  /** In the order of submission. */
  load(): StoredApplication[];
  add(application: Required<StoredApplication>): void;
  update(record: ApplicationRecord): void;
  remove(id: string): void;
  close(): void;
}

const FORMAT_VERSION = 1;

const SCHEMA = `
  CREATE TABLE cluster (timestamp INTEGER NOT NULL, epoch INTEGER NOT NULL, secret BLOB NOT NULL);
  CREATE TABLE applications (id TEXT PRIMARY KEY, record TEXT NOT NULL, master BLOB)`;

export async function openStateStore({ conf, platform, halt }: DaemonContext): Promise<StateStore> {
  const directory = conf.get(stateDirectory);
  await platform.disk.makeDirectories(directory);
  const lock = await platform.disk.lock(directory);
  let database: StateDatabase;
  try {
    database = openStateDatabase(join(directory, 'state.db'), FORMAT_VERSION, SCHEMA);
  } catch (error) {
    lock.release();
    throw error;
  }
  const close = (): void => {
    database.close();
    lock.release();
  };

  const identity = database.transaction((): ClusterIdentity => {
    const last = database.prepare<[], ClusterIdentity>('DELETE FROM cluster RETURNING *').get();
    const next = {
      timestamp: Math.max(platform.clock.wallTime(), (last?.timestamp ?? 0) + 1),
      epoch: last ? last.epoch + 1 : 0,
      secret: last?.secret ?? platform.random.bytes(32),
    };
    database.prepare('INSERT INTO cluster VALUES (@timestamp, @epoch, @secret)').run(next);
    return next;
  })();

  // Memory is ahead of the disk once a write fails, so the daemon must not go on.
  const write = (sql: string, ...values: unknown[]): void => {
    try {
      database.prepare(sql).run(...values);
    } catch (error) {
      halt(toError(error));
      throw error;
    }
  };

  return {
    identity,
    close,
    load: () =>
      database
        .prepare<[], { record: string; master: Buffer | null }>(
          'SELECT record, master FROM applications ORDER BY rowid',
        )
        .all()
        .map(({ record, master }) => ({
          record: JSON.parse(record) as ApplicationRecord,
          master: master ? LaunchContext.decode(master) : undefined,
        })),
    add: ({ record, master }) =>
      write(
        'INSERT INTO applications VALUES (?, ?, ?)',
        record.id,
        JSON.stringify(record),
        LaunchContext.encode(master),
      ),
    update: (record) =>
      write(
        `UPDATE applications SET record = ?${record.outcome ? ', master = NULL' : ''} WHERE id = ?`,
        JSON.stringify(record),
        record.id,
      ),
    remove: (id) => write('DELETE FROM applications WHERE id = ?', id),
  };
}
