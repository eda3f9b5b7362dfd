import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { SAFEGUARDS } from './safeguards.js';

const RUNNER = 'cluster-tests/simulation/simulate.js';
const SEEDS = '1-200';

/** The runner exits with 1 when a seed fails, which its report shows in full. */
function simulate(...args) {
  return new Promise((resolve, reject) =>
    execFile(process.execPath, [RUNNER, ...args, '--json'], (error, stdout) =>
      stdout ? resolve(JSON.parse(stdout)) : reject(error),
    ),
  );
}

describe.concurrent('the simulation', () => {
  test('keeps every promise, reaches every fault, and replays a seed exactly', async () => {
    const [all, some] = await Promise.all([simulate(SEEDS, '--cover'), simulate('31-42')]);
    expect(all.failures).toEqual({});
    expect(Object.keys(all.reached).filter((fault) => all.reached[fault] === 0)).toEqual([]);
    expect(all.digests).toMatchObject(some.digests);
    expect(new Set(Object.values(some.digests)).size).toBe(12);
  });

  test.each(Object.keys(SAFEGUARDS))('turns red without the safeguard %s', async (name) => {
    const { scenario, symptom } = SAFEGUARDS[name];
    const { failures } = await simulate('1-900', '--only', scenario, '--bail', '--without', name);
    expect(Object.values(failures)).toEqual([expect.stringMatching(symptom)]);
  });

  test('takes a larger cluster through a job, a restart and a repair', async () => {
    const { stdout } = await promisify(execFile)(process.execPath, [RUNNER, '--nodes', '30']);
    expect(stdout).toContain('and repair');
  });
});
