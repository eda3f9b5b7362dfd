import { execFile } from 'node:child_process';
import { expect, test } from 'vitest';

/** The runner exits with 1 when a seed fails, which its report shows in full. */
function simulate(...args) {
  return new Promise((resolve, reject) =>
    execFile(
      process.execPath,
      ['cluster-tests/simulation/simulate.js', ...args, '--json'],
      (error, stdout) => (stdout ? resolve(JSON.parse(stdout)) : reject(error)),
    ),
  );
}

test('a seed replays exactly, whatever ran before it', async () => {
  const [some, later] = await Promise.all([simulate('1-12'), simulate('7-12')]);
  expect(some.digests).toMatchObject(later.digests);
  expect(new Set(Object.values(some.digests)).size).toBe(12);
});
