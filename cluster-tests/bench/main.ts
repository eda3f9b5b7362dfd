import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Bench } from './bench.ts';
import { CLUSTER_ROWS } from './clusters/rows.ts';
import { HDFS_ROWS } from './hdfs/rows.ts';
import { CACHE } from './inputs.ts';
import { JOB_ROWS, UNUSUAL_ROWS } from './mapreduce/rows.ts';
import { race } from './race.ts';
import { publish } from './report/publish.ts';
import type { Result } from './report/result.ts';
import { renderTable } from './report/table.ts';
import { SIDES, type Row, type Side } from './row.ts';

const GROUPS = { jobs: JOB_ROWS, unusual: UNUSUAL_ROWS, hdfs: HDFS_ROWS, cluster: CLUSTER_ROWS };
const ROWS = Object.values(GROUPS).flat();
const names = (rows: Row[]) => rows.map(({ name }) => name);

const USAGE = `npm run bench -- [all | GROUP... | ROW...] [--runs N] [--scale FACTOR] [--only SIDE]...
${Object.entries(GROUPS)
  .map(([group, rows]) => `  ${group}: ${names(rows).join(' ')}`)
  .join('\n')}
The default row is wordcount-local. The sides are ${SIDES.join(', ')}.
A row that runs at scale 1 on every side goes into docs/performance.md.`;

function refuse(): never {
  console.error(USAGE);
  process.exit(2);
}

function rowsNamed(name: string): Row[] {
  if (name === 'all') return ROWS;
  return Object.hasOwn(GROUPS, name) ? GROUPS[name] : [ROWS.find((row) => row.name === name) ?? refuse()];
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '3' },
    scale: { type: 'string', default: '1' },
    only: { type: 'string', multiple: true },
    help: { type: 'boolean' },
  },
});
const [runs, scale] = [Number(values.runs), Number(values.scale)];
const sides = (values.only ?? SIDES) as Side[];
if (values.help || !(runs >= 1 && scale > 0) || !sides.every((side) => SIDES.includes(side))) refuse();
const rows = new Set((positionals.length > 0 ? positionals : ['wordcount-local']).flatMap(rowsNamed));

// Whatever the peers leave in the temporary directory then goes with it.
process.env.TMPDIR = mkdtempSync(join(tmpdir(), 'tusker-bench-'));
const bench = new Bench(scale, sides, process.env.TMPDIR, CACHE);
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => void bench.close().finally(() => process.exit(1)));
}

const results: Result[] = [];
for (const row of rows) {
  try {
    results.push(await race(row, bench, runs));
    if (scale === 1 && !values.only) publish(results.at(-1), names(ROWS));
  } catch (error) {
    console.error(`${row.name} failed:`, error);
    process.exitCode = 1;
  }
}
await bench.close();
console.log(renderTable(results));
