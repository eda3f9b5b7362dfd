import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDirectory, useCluster } from '../../support/cluster.ts';
import { python } from '../support/peers.ts';

const cluster = useCluster();

test('mrjob runs a two-step job with -r hadoop, and reads its counters', async () => {
  const directory = scratchDirectory();
  writeFileSync(join(directory, 'words.txt'), 'c b a\nc b 中\nc d\n');
  const script = join(import.meta.dirname, 'support/two_steps.py');
  const { code, stdout, stderr } = await cluster.run(
    [python(), script, '--no-conf', '-r', 'hadoop', '--python-bin', python(), 'words.txt'],
    {
      cwd: directory,
    },
  );
  expect(code, stderr).toBe(0);
  const lines = stdout.trim().split('\n');
  expect(lines.map((line) => line.split('\t').map((json) => JSON.parse(json)))).toEqual([
    [1, ['中', 'a', 'd']],
    [2, ['b']],
    [3, ['c']],
  ]);
  expect(stderr).toMatch(/Running job: job_\d+_0002/);
  expect(stderr).toMatch(/\ttest\n\t\twords=8\n/);
});
