import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../../services/common/package-files.ts';
import { scratchDirectory } from '../../support/cluster.ts';

const IMPORTS = "import { defineJob, Int, sum, Text } from 'tusker';";
const TYPES = 'mapOutput: { key: Text, value: Int }';

/** Runs a job file in local mode on the files `a` and `b`, with one process for all its tasks. */
function run(source) {
  const cwd = scratchDirectory();
  const files = { 'job.ts': `${IMPORTS}\n${source}`, a: 'x\ny\n', b: 'x\n' };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const line = 'run job.ts -fs local -jt local -D mapreduce.local.map.tasks.maximum=1 a b out'.split(' ');
  const options = { cwd, encoding: 'utf8' } as const;
  const result = spawnSync(process.execPath, [packageFile('dist/tusker.js'), ...line], options);
  return { ...result, output: join(cwd, 'out') };
}

test("each task has the module's variables to itself", () => {
  const { status, stderr, output } = run(`
    import { setImmediate } from 'node:timers/promises';
    let lines = await setImmediate(0);
    const map = { each: () => void lines++, cleanup: (context) => context.write('lines', lines) };
    export default defineJob({ ${TYPES}, map, reduce: sum });`);
  expect(status, stderr).toBe(0);
  expect(readFileSync(join(output, 'part-r-00000'), 'utf8')).toBe('lines\t3\n');
});

test('an escaped slash in the name of an output stays as it is', () => {
  const { status, stderr, output } = run(`
    const named = { name: 'pages/' + encodeURIComponent('a/../../b'), key: Int, value: Int };
    export default defineJob({ ${TYPES}, map: (_key, _line, context) => context.output(named).write(1, 1) });`);
  expect(status, stderr).toBe(0);
  expect(readdirSync(join(output, 'pages'))).toContain('a%2F..%2F..%2Fb-m-00000');
});

test.each([
  [
    "const failed = run(job, { input: 'absent', output: 'out' }); await failed.catch(() => {})",
    'does not exist',
  ],
  ["await run(job, { input: 'a', output: 'out', reduces: 2 })", 'Did you mean "reducers"?'],
  ["await runAll({ one: { job, input: 'a', output: 'out', afer: [] } })", 'Did you mean "after"?'],
])('a main does not exit with 0 after: %s', (body, reason) => {
  const { status, stderr } = run(`
    export const job = defineJob({ ${TYPES} });
    export async function main({ run, runAll }) { ${body}; }`);
  expect(stderr).toContain(reason);
  expect(status).toBe(1);
});

test("a task's directory holds nothing that an earlier task wrote there", () => {
  const { status, stderr, output } = run(`
    import { appendFileSync, statSync } from 'node:fs';
    const each = () => appendFileSync('tally', '.');
    const cleanup = (context) => context.write('lines', statSync('tally').size);
    export default defineJob({ ${TYPES}, map: { each, cleanup }, reduce: sum });`);
  expect(status, stderr).toBe(0);
  expect(readFileSync(join(output, 'part-r-00000'), 'utf8')).toBe('lines\t3\n');
});

test("a run cannot ask for other reducers than its job's own", () => {
  const { status, stderr } = run(`
    export const job = defineJob({ ${TYPES}, reducers: 1 });
    export const main = ({ run }) => run(job, { input: 'a', output: 'out', reducers: 2 });`);
  expect([status, stderr]).toEqual([1, expect.stringContaining('its job is defined with 1')]);
});
