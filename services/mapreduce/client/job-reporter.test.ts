import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { JobReporter } from './job-reporter.ts';

async function followedJob({ isTTY = false } = {}) {
  let printed = '';
  let now = 0;
  const stream = Object.assign(new PassThrough(), { isTTY, write: (text) => (printed += text) });
  const reporter = await JobReporter.open(stream, { now: () => now, wallTime: () => now });
  const follow = reporter.follow('job_1_0001', 2);
  const usual = {
    id: 'job_1_0001',
    state: 'RUNNING',
    tasks: { map: 2, reduce: 1 },
    diagnostics: '',
    failures: [],
  };
  return {
    reporter,
    /** Gives what the update has printed, without the lines' prefixes. */
    at(time, { map = 0, reduce = 0, ...changes }) {
      [now, printed] = [time, ''];
      follow({ ...usual, progress: { map, reduce }, ...changes });
      return printed.replace(/[\d-]+ [\d:,]+ INFO mapreduce.Job: /g, '');
    },
    printed: () => printed,
  };
}

test('progress is printed at most once a second, and reads 100% only when it is done', async () => {
  const { at } = await followedJob();
  expect(at(0, {})).toBe(' map 0% reduce 0%\n');
  expect(at(500, { map: 0.5 })).toBe('');
  expect(at(1000, { map: 0.999 })).toBe(' map 99% reduce 0%\n');
  expect(at(1001, { map: 1, reduce: 1, state: 'SUCCEEDED' })).toMatch(
    /^ map 100% reduce 100%\nJob job_1_0001 completed successfully\nCounters: 0/,
  );
});

test('a job that has waited for 3 s says why, once', async () => {
  const { at } = await followedJob();
  const waiting = { diagnostics: 'Waiting for a slot' };
  at(0, waiting);
  expect([2999, 3000, 9000].map((time) => at(time, waiting))).toEqual(['', 'Waiting for a slot\n', '']);
});

test('a terminal gets a bar in place of the progress lines, and failures above it', async () => {
  const { at, reporter } = await followedJob({ isTTY: true });
  expect(at(0, { map: 1 })).toBe('');
  const failures = [{ id: 'attempt_1', diagnostics: 'Error: no\n    at map' }];
  expect(at(1, { map: 1, failures })).toMatch(
    /attempt_1, Status : FAILED\nError: no\n[^]*█+░+ map 100% reduce 0%/,
  );
  reporter.close();
});
