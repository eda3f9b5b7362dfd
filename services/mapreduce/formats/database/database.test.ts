import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { DataInput, Long, Text, defineJob, serialize, sum, testJob } from '../../api/index.ts';
import { databaseInput, databaseOutput } from '../index.ts';
import { workspace } from '../test-support/workspace.ts';

const types = { key: Text, value: Long };

function shop() {
  const space = workspace();
  const database = space.at('shop.db');
  const db = new Sqlite(database).exec(`
    CREATE TABLE sales (id INTEGER PRIMARY KEY, city TEXT, amount INTEGER);
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
      INSERT INTO sales SELECT i, 'city' || (i % 7), i FROM n;
    CREATE TABLE "the totals" (city TEXT, total TEXT)`);
  const target = {
    database,
    table: 'the totals',
    columns: ['city', 'total'],
    row: (city, total) => [city, total],
  };
  const totals = () => db.prepare('SELECT * FROM "the totals" ORDER BY city').raw().all();
  return { space, database, db, target, totals };
}

test('a job reads every row of a query once, and writes its result to a table', async () => {
  const { space, database, db, target, totals } = shop();
  const job = defineJob({
    reducers: 2,
    inputFormat: databaseInput({ database, query: 'SELECT city, amount FROM sales ORDER BY id;' }),
    mapOutput: types,
    map: (_number, { city, amount }, context) => context.write(city, amount),
    reduce: sum,
    outputFormat: databaseOutput(target),
  });
  await space.run(job, undefined, undefined, { 'mapreduce.job.maps': 3 });
  expect(totals()).toEqual(db.prepare("SELECT city, '' || sum(amount) FROM sales GROUP BY city").raw().all());
});

test('an integer that no number can hold arrives as a bigint', async () => {
  const job = defineJob({
    reducers: 0,
    inputFormat: databaseInput({
      database: shop().database,
      query: 'SELECT 1 AS a, 9007199254740993 AS b -- two',
    }),
    mapOutput: { key: Text, value: Text },
    map: (_number, { a, b }, context) => context.write(typeof a, `${typeof b} ${b}`),
  });
  expect((await testJob(job, '')).records).toEqual([['number', 'bigint 9007199254740993']]);
});

test('of all the attempts at a task, only the first to commit adds rows', async () => {
  const { space, target, totals } = shop();
  async function attempt(job, partition, attemptId) {
    const task = { ...space.contextFor({ 'mapreduce.job.id': job }), kind: 'reduce', partition, attemptId };
    const writer = await databaseOutput(target).open({ task, types });
    let left = 1;
    const [key, value] = [serialize(Text, attemptId), serialize(Long, 1)].map(
      (bytes) => new DataInput(bytes),
    );
    await writer.write({ key, value, next: () => left-- > 0 });
    await writer.close();
    return writer;
  }
  const [failed, first, twin] = [
    await attempt('j1', 0, 'failed'),
    await attempt('j1', 0, 'first'),
    await attempt('j1', 0, 'twin'),
  ];
  expect(totals()).toEqual([]);
  failed.abort();
  first.commit();
  twin.commit();
  (await attempt('j1', 0, 'retry')).commit();
  (await attempt('j1', 1, 'other task')).commit();
  (await attempt('j2', 0, 'other job')).commit();
  expect(totals().map(([city]) => city)).toEqual(['first', 'other job', 'other task']);
});

test('a wrong file, table, column or query is refused at submission', async () => {
  const { space, database, target } = shop();
  const check = (changes) => databaseOutput({ ...target, ...changes }).check();
  await expect(check({ database: 'shop.db' })).rejects.toThrow('needs an absolute local path');
  await expect(check({ database: space.at('none.db') })).rejects.toThrow('none.db: unable to open');
  await expect(check({ table: 'totals' })).rejects.toThrow('no such table');
  await expect(check({ columns: ['town'] })).rejects.toThrow('no column named town');
  const splits = databaseInput({ database, query: 'SELECT * FROM sale' }).splits(space.contextFor({}));
  await expect(splits).rejects.toThrow('shop.db: no such table: sale');
});
