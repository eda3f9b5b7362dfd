import { createHash } from 'node:crypto';
import { parseArgs } from 'node:util';
import { FAULT_NAMES, planOf, playSeed } from './seeds.ts';

const USAGE =
  'Usage: npm run simulate -- FROM[-TO] [--only hdfs|jobs] [--trace] [--bail] [--cover] [--json] [--without SAFEGUARD]';
const PROGRESS_EVERY = 500;
const COVER_SEEDS = 3000;

const flag = { type: 'boolean' };
const { values: options, positionals } = parseArgs({
  options: {
    trace: flag,
    bail: flag,
    cover: flag,
    json: flag,
    only: { type: 'string' },
    without: { type: 'string' },
  },
  allowPositionals: true,
});
const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(positionals.join(' ')) ?? [];
if (!first || ![undefined, 'hdfs', 'jobs'].includes(options.only) || Number(last) < Number(first)) {
  console.error(USAGE);
  process.exit(2);
}
// A run makes thousands of errors, and their stacks would be a large part of its cost.
if (!options.trace) Error.stackTraceLimit = 0;

const say = options.json ? () => {} : console.log;
const format = ({ at, source, text }) => `${(at / 1000).toFixed(4)} ${source}: ${text}`;
const report = {
  failures: {},
  digests: {},
  reached: Object.fromEntries(FAULT_NAMES.map((name) => [name, 0])),
};
let played = 0;

function summary() {
  const { user, system } = process.cpuUsage();
  const cost = ((user + system) / 1000 / played).toFixed(0);
  return `${played} seeds, ${Object.keys(report.failures).length} failed, ${cost} ms of CPU a seed`;
}

/** With `--cover`, the range is followed by later seeds that aim at the faults which it did not reach. */
function* seeds() {
  for (let seed = Number(first); seed <= Number(last) + (options.cover ? COVER_SEEDS : 0); seed++) {
    const { scenario, faults } = planOf(seed);
    const isWanted = seed <= Number(last) || faults.some(({ name }) => report.reached[name] === 0);
    if (isWanted && scenario === (options.only ?? scenario)) yield seed;
  }
}

for (const seed of seeds()) {
  const { world, problem } = await playSeed(seed);
  if (options.trace) say(world.trace.map(format).join('\n'));
  if (options.json)
    report.digests[seed] = createHash('md5').update(JSON.stringify(world.trace)).digest('hex');
  for (const name of world.reached) report.reached[name]++;
  if (problem) {
    report.failures[seed] = problem;
    say(`Seed ${seed}: ${problem}`);
  }
  if (++played % PROGRESS_EVERY === 0 && seed < Number(last)) say(summary());
  if (problem && options.bail) break;
}
console.log(options.json ? JSON.stringify(report) : summary());
process.exitCode = Object.keys(report.failures).length > 0 ? 1 : 0;
