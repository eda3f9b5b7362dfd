// Each example runs on random input, in several maps and reduces, against an answer worked out plainly here.
import { readFileSync, readdirSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runExample } from './test-support/run-example.ts';

const SPREAD = { 'mapreduce.input.fileinputformat.split.maxsize': 300, 'mapreduce.job.reduces': 2 };

const run = (line, files, settings = {}) => runExample(line, files, { ...SPREAD, ...settings });
const table = (rows) => rows.map((row) => `${row.join(' ')}\n`).join('');
const sorted = (rows) => rows.map((row) => row.map(String)).sort();
const total = (numbers) => numbers.reduce((a, b) => a + b, 0);
const distinct = (items) => [...new Set(items)];
const upTo = (count) => [...Array(count).keys()];

const between = (min, max) => fc.integer({ min, max });
const named = (prefix, count) => between(1, count).map((n) => prefix + n);
let seed = fc.readConfigureGlobal().seed;
const rowsOf = (count, ...columns) =>
  fc.sample(fc.noBias(fc.tuple(...columns)), { numRuns: count, seed: seed++ });
const withoutRepeats = (rows) => [...new Map(rows.map((row) => [`${row[0]} ${row[1]}`, row])).values()];

const scores = rowsOf(120, named('名', 12), between(-50, 50));
const sentences = rowsOf(40, ...Array(5).fill(named('w', 6)));

test('average', async () => {
  const { rows } = await run('average in out', { in: table(scores) });
  const meanOf = (name) => {
    const values = scores.filter((row) => row[0] === name).map((row) => row[1]);
    return total(values) / values.length;
  };
  const names = distinct(scores.map(([name]) => name));
  expect(sorted(rows.map(([name, mean]) => [name, Number(mean)]))).toEqual(
    sorted(names.map((name) => [name, meanOf(name)])),
  );
});

test('topk', async () => {
  const { rows } = await run('topk in out', { in: table(scores) }, { 'top.k': 7 });
  const expected = scores.map((row) => row[1]).sort((a, b) => a - b);
  expect(rows.map((row) => Number(row[1]))).toEqual(expected.slice(-7));
});

test('totalsort', async () => {
  const lines = rowsOf(600, named('k', 9000)).map(([key]) => `${key}\tof ${key}`);
  const { lines: output, parts } = await runExample('totalsort in out', { in: lines.join('\n') });
  expect(output).toEqual(lines.sort());
  expect(Object.values(parts).map((part) => part.length > 500)).toEqual([true, true, true]);
});

test('dedup', async () => {
  const { lines } = await run('dedup in out', { in: table([...scores, ...scores]) });
  expect(lines.sort()).toEqual(distinct(scores.map((row) => row.join(' '))).sort());
});

test.each([
  ['2>9', ([, score]) => score > 9],
  ['2<=-5', ([, score]) => score <= -5],
  ['1=名3', ([name]) => name === '名3'],
  ['1!=名3', ([name]) => name !== '名3'],
])('select %s', async (condition, isWanted) => {
  const { lines } = await run(`select in out ${condition}`, { in: table(scores) });
  expect(sorted(lines.map((line) => line.split(' ')))).toEqual(sorted(scores.filter(isWanted)));
});

test('project keeps spaces and empty fields between tabs', async () => {
  const { rows } = await run('project in out 3,1', { in: 'Ann Lee\t\tOslo\r\n\r\nBo 7 Rome\r\nCy\t1\t\r\n' });
  expect(rows).toEqual([
    ['Oslo', 'Ann Lee'],
    ['Rome', 'Bo'],
    ['', 'Cy'],
  ]);
});

describe('joins', () => {
  const customers = rowsOf(30, named('c', 40), named('name', 99));
  const orders = rowsOf(80, named('c', 40), named('p', 12)).map((row, index) => [`o${index}`, ...row]);
  const products = rowsOf(10, named('p', 12), named('title', 99));
  const files = {
    customers: `\ufeff${table(customers).replaceAll('\n', '\r\n')}`,
    orders: table(orders),
    products: table(products),
  };
  const joined = orders.flatMap(([order, customer, product]) =>
    customers.filter(([id]) => id === customer).map(([, name]) => [customer, name, order, product]),
  );

  test.each(['reducejoin', 'mapjoin', 'semijoin'])('%s', async (name) => {
    expect(sorted((await run(`${name} customers orders out`, files)).rows)).toEqual(sorted(joined));
  });

  test('semijoin shuffles only the orders that match', async () => {
    const { jobs } = await run('semijoin customers orders out', files, { 'mapred.output.compress': true });
    expect(jobs[1].MAP_OUTPUT_RECORDS).toBe(customers.length + distinct(joined.map((row) => row[2])).length);
  });

  test('threejoin', async () => {
    const expected = joined.flatMap(([, name, order, product]) =>
      products.filter(([id]) => id === product).map(([, title]) => [order, name, title]),
    );
    expect(sorted((await run('threejoin customers orders products out', files)).rows)).toEqual(
      sorted(expected),
    );
  });

  test('selfjoin', async () => {
    const family = rowsOf(60, named('person', 30), named('person', 30));
    const expected = family.flatMap(([child, parent]) =>
      family.filter((row) => row[0] === parent).map((row) => [child, row[1]]),
    );
    expect(sorted((await run('selfjoin in out', { in: table(family) })).rows)).toEqual(sorted(expected));
  });
});

test('invertedindex', async () => {
  const texts = { 'in/a': sentences.slice(0, 38), 'in/b': sentences.slice(39) };
  const { rows, space } = await run('invertedindex in out', {
    'in/a': table(texts['in/a']),
    'in/b': table(texts['in/b']),
  });
  const postings = (word) =>
    Object.entries(texts)
      .map(([file, text]) => `${space.at(file)}=${text.flat().filter((each) => each === word).length}`)
      .filter((posting) => !posting.endsWith('=0'));
  expect(sorted(rows)).toEqual(
    sorted(distinct(sentences.flat()).map((word) => [word, `{${postings(word).join(', ')}}`])),
  );
});

test('cooccurrence', async () => {
  const { rows } = await run('cooccurrence in out', { in: table(sentences) });
  const pairs = sentences.flatMap((words) =>
    upTo(5).flatMap((i) =>
      upTo(5)
        .filter((j) => i !== j && Math.abs(i - j) <= 2)
        .map((j) => `${words[i]} ${words[j]}`),
    ),
  );
  const expected = distinct(pairs).map((pair) => [
    ...pair.split(' '),
    pairs.filter((each) => each === pair).length,
  ]);
  expect(sorted(rows)).toEqual(sorted(expected));
});

test('matrixmultiply', async () => {
  const [a, b] = [0, 1].map(() => withoutRepeats(rowsOf(40, between(0, 7), between(0, 7), between(-9, 9))));
  const cell = (matrix, row, column) =>
    Number(matrix.find((entry) => Number(entry[0]) === row && Number(entry[1]) === column)?.[2] ?? 0);
  const { rows } = await run('matrixmultiply a b out', { a: table(a), b: table(b) });
  const dense = (valueAt) => upTo(8).map((row) => upTo(8).map((column) => valueAt(row, column) + 0));
  expect(dense((i, j) => cell(rows, i, j))).toEqual(
    dense((i, j) => total(upTo(8).map((k) => cell(a, i, k) * cell(b, k, j)))),
  );
});

test('pagerank, with dead ends and repeated links', async () => {
  const links = rowsOf(50, named('p', 12), named('p', 16));
  const pages = distinct(links.flat());
  const targetsOf = (page) => distinct(links.filter(([from]) => from === page).map(([, to]) => to));
  let ranks = Object.fromEntries(pages.map((page) => [page, 1 / pages.length]));
  for (let round = 0; round < 4; round++) {
    const next = Object.fromEntries(pages.map((page) => [page, 0.15 / pages.length]));
    for (const page of pages) {
      const targets = targetsOf(page).length > 0 ? targetsOf(page) : pages;
      for (const target of targets) next[target] += (0.85 * ranks[page]) / targets.length;
    }
    ranks = next;
  }
  const { rows, space } = await runExample(
    'pagerank in out 4',
    { in: table(links) },
    { 'mapreduce.job.reduces': 2 },
  );
  expect(rows.map(([page]) => page).sort()).toEqual(pages.sort());
  for (const [page, rank] of rows) expect(Number(rank)).toBeCloseTo(ranks[page], 12);
  const printedRanks = rows.map(([, rank]) => Number(rank));
  expect(printedRanks).toEqual(printedRanks.toSorted((x, y) => y - x));
  expect(readdirSync(space.at('.')).filter((name) => name.startsWith('out'))).toEqual(['out']);
});

test('kmeans settles, and keeps a centre that wins no point', async () => {
  const clusters = [0, 100, 300].map((offset) => rowsOf(20, between(offset, offset + 20), between(-10, 10)));
  const { rows, jobs } = await run('kmeans points centres out', {
    points: table(clusters.flat()),
    centres: '0 0\n10 0\n400 0\n0 9999\n',
  });
  const meanOf = (points) => [0, 1].map((axis) => total(points.map((point) => point[axis])) / points.length);
  expect(rows.map((row) => row.map(Number))).toEqual([...clusters.map(meanOf), [0, 9999]]);
  expect(jobs.length).toBeLessThan(6);
});

test('recommend', async () => {
  const ratings = withoutRepeats(rowsOf(40, named('u', 8), named('i', 9), between(1, 5)));
  const [users, items] = [0, 1].map((column) => distinct(ratings.map((row) => row[column])).sort());
  const rating = (user, item) => ratings.find((row) => row[0] === user && row[1] === item)?.[2] ?? 0;
  const together = (x, y) => users.filter((user) => rating(user, x) && rating(user, y)).length;
  const expected = users.flatMap((user) =>
    items
      .map((item) => [user, item, total(items.map((other) => rating(user, other) * together(item, other)))])
      .filter(([, item, score]) => score > 0 && !rating(user, item))
      .sort((x, y) => y[2] - x[2])
      .slice(0, 2),
  );
  const { rows } = await runExample('recommend in out 2', { in: table(ratings) });
  expect(rows.map(([user, item, score]) => [user, item, Number(score)])).toEqual(expected);
});

test('grep, with a group and an escape that only Java knows', async () => {
  const files = { in: 'dfs.name dfs.data-dir\ndfs.name xfs.name dfs\n' };
  expect((await run('grep in out dfs[a-z.]+', files)).lines).toEqual(['2\tdfs.name', '1\tdfs.data']);
  expect((await run('grep in out (\\w+)\\-dir 1', files)).lines).toEqual(['1\tdata']);
});

test('teragen, terasort and teravalidate', async () => {
  const bytesOf = ({ space }) =>
    Buffer.concat(Object.keys(space.parts()).map((name) => readFileSync(space.at(`out/${name}`))));
  const generated = bytesOf(await runExample('teragen 500 out', {}, { 'mapreduce.job.maps': 3 }));
  const rows = upTo(500).map((index) => generated.subarray(100 * index, 100 * index + 100));
  let random = 0n;
  for (const row of rows) {
    random = BigInt.asUintN(
      128,
      random * 0x2360ed051fc65da44385df649fccf645n + 0x4a696d47726179524950202020202001n,
    );
    expect(row.toString('hex', 0, 10)).toBe((random >> 48n).toString(16).padStart(20, '0'));
  }

  const oddSplits = { 'mapreduce.input.fileinputformat.split.maxsize': 12_345, 'mapreduce.job.reduces': 3 };
  const ordered = bytesOf(await runExample('terasort in out', { in: generated }, oddSplits));
  expect(ordered.equals(Buffer.concat(rows.toSorted(Buffer.compare)))).toBe(true);

  const validate = (files) => runExample('teravalidate in out', files, oddSplits);
  expect((await validate({ in: ordered })).rows).toEqual([
    ['checksum', total(rows.map((row) => crc32(row))).toString(16)],
  ]);
  await expect(validate({ in: generated })).rejects.toThrow('is out of order');
  await expect(validate({ 'in/a': ordered.subarray(100), 'in/b': ordered.subarray(0, 100) })).rejects.toThrow(
    'b is out of order',
  );
  await expect(validate({ in: ordered.subarray(0, 150) })).rejects.toThrow('whole rows of 100 bytes');
});

test.each([
  ['average in out', 'a 1\nname value\n', /"name value" at byte 4 of file:.*\/in: "value" is not a number/],
  ['average in out', 'a 1,5\n', '"1,5" is not a number'],
  ['topk in out', 'a,1\n', 'expected NAME SCORE'],
  ['project in out 3', 'a b\n', 'it has no column 3'],
  ['select in out 2~3', 'a b\n', 'Bad condition'],
  ['mapjoin in in out', '\na b c\n', 'line 2 of the customers file: expected CUSTOMER NAME'],
  ['kmeans in in out', '1 2\n1 2 3\n', 'differ in length'],
  ['recommend in out', 'u i 1\nu i 2\n', 'u has rated i twice'],
  ['grep in out a 1', 'a\n', 'has no group 1'],
  ['pagerank in in', 'a b\n', 'already exists'],
  ['pi ten 100', '', 'MAPS must be a whole number'],
])('%s refuses %j', async (line, input, message) => {
  await expect(run(line, { in: input })).rejects.toThrow(message);
});
