import { createHash } from 'node:crypto';
import { createReadStream, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { CONTENDERS, type Contender } from './contenders.ts';
import { inputFile } from './inputs.ts';
import { WORKLOADS, type Workload } from './workloads.ts';

const USAGE = `npm run bench -- [all | WORKLOAD...] [--runs N] [--scale FRACTION] [--only CONTENDER]
Workloads: ${Object.keys(WORKLOADS).join(', ')}. The default is wordcount.
Contenders: ${Object.keys(CONTENDERS).join(', ')}.`;

const INPUTS = resolve('.cache/bench-inputs');

/** Covers each part file's name and bytes. */
async function digest(directory: string): Promise<string> {
  const hash = createHash('sha1');
  const parts = readdirSync(directory).filter((name) => name.startsWith('part-'));
  if (parts.length === 0) throw new Error(`${directory} has no part files`);
  for (const name of parts.sort()) {
    hash.update(name);
    for await (const chunk of createReadStream(join(directory, name))) hash.update(chunk);
  }
  return hash.digest('hex');
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The contenders take turns, so that a slow spell of the machine falls on them all. */
async function race(workload: Workload, contenders: Map<string, Contender>, runs: number, output: string) {
  const input = inputFile(workload.input, workload.mebibytes, INPUTS);
  const seconds = new Map([...contenders.keys()].map((name) => [name, [] as number[]]));
  let expected: string | undefined;
  for (let round = 0; round < runs; round++) {
    for (const [name, contender] of contenders) {
      const started = performance.now();
      await contender.run(workload, input, output);
      const elapsed = (performance.now() - started) / 1000;
      seconds.get(name)?.push(elapsed);
      console.error(`  ${name}: ${elapsed.toFixed(2)} s`);
      const actual = await digest(output);
      if (actual !== (expected ??= actual)) throw new Error(`The output of ${name} differs from the first`);
      rmSync(output, { recursive: true });
    }
  }
  return [...seconds.values()].map(median);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '3' },
    scale: { type: 'string', default: '1' },
    only: { type: 'string' },
  },
});
const [runs, scale] = [Number(values.runs), Number(values.scale)];
const asked = positionals.length > 0 ? positionals : ['wordcount'];
const workloads = asked.includes('all') ? Object.keys(WORKLOADS) : asked;
const names = values.only ? [values.only] : Object.keys(CONTENDERS);
if (!(runs >= 1 && scale > 0) || !workloads.every((name) => name in WORKLOADS) || !(names[0] in CONTENDERS)) {
  console.error(USAGE);
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), 'tusker-bench-'));
try {
  const contenders = new Map<string, Contender>();
  for (const name of names) contenders.set(name, await CONTENDERS[name](mkdtempSync(join(scratch, name))));
  const table = [['Work', 'MiB', ...names], Array(names.length + 2).fill('---')];
  for (const name of workloads) {
    console.error(name);
    const mebibytes = Math.ceil(WORKLOADS[name].mebibytes * scale);
    const [own, ...peers] = await race(
      { ...WORKLOADS[name], mebibytes },
      contenders,
      runs,
      join(scratch, 'output'),
    );
    const against = peers.map((seconds) => `${seconds.toFixed(1)} s (${(seconds / own).toFixed(1)}x)`);
    table.push([name, mebibytes, `${own.toFixed(2)} s`, ...against]);
  }
  console.log(table.map((row) => `| ${row.join(' | ')} |`).join('\n'));
  console.log(
    `\nMedians of ${runs}, with equal outputs. ${availableParallelism()} x ${cpus()[0].model}, Node ${process.version}.`,
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
