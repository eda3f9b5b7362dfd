import { writeFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { simulateHdfs } from './scenario.ts';
import { MASTER, WORKERS } from './simulated-hdfs.ts';

const [first, last = first] = (process.env.TUSKER_SEEDS ?? '1-30').split('-').map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);

// The product loads some modules on first use, which takes real time and so would not replay.
beforeAll(() => simulateHdfs(0));

test.each(seeds)('seed %i: acknowledged writes survive, and the cluster heals', async (seed) => {
  const { problems, histories, trace } = await simulateHdfs(seed);
  if (process.env.TUSKER_TRACE) writeFileSync(process.env.TUSKER_TRACE, trace.join('\n'));
  expect(problems).toEqual([]);
  expect(histories.length).toBeGreaterThan(0);
});

test('a seed replays exactly', async () => {
  expect((await simulateHdfs(7)).trace).toEqual((await simulateHdfs(7)).trace);
});

test.each([
  ['the NameNode', [MASTER]],
  ['the DataNodes', WORKERS],
])('the checker notices when the syncs of %s do nothing', async (_, hosts) => {
  const lie = (world) => hosts.forEach((host) => (world.machine(host).disk.ignoresSyncs = true));
  let seed = 1;
  while (seed <= 20 && (await simulateHdfs(seed, lie)).problems.length === 0) seed++;
  expect(seed).toBeLessThanOrEqual(20);
});
