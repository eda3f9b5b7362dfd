import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { useCluster } from '../../support/cluster.ts';
import { compileJava, converseWithJava } from '../support/java.ts';

const SUITES =
  'Append Concat ContentSummary Create Delete GetFileStatus Mkdir Open Rename RootDirectory Seek SetTimes Truncate Unbuffer'.split(
    ' ',
  );
const HDFS_ONLY_SUITES = ['LeaseRecovery', 'SafeMode'];

/** What does not pass on Apache's own HDFS either. docs/compatibility.md gives the reasons. */
const NOT_APPLICABLE = {
  'webhdfs Create': ['testCreatedFileIsImmediatelyVisible', 'testCreatedFileIsVisibleOnFlush'],
  'webhdfs Open': ['testOpenReadDir', 'testOpenReadDirWithChild'],
  'webhdfs Seek': ['testSeekReadClosedFile', 'testSeekPastEndOfFileThenReseekAndRead', 'testNegativeSeek'],
};

// The tests make blocks of 1 KiB.
const cluster = useCluster({ framework: 'none', settings: { 'dfs.namenode.fs-limits.min-block-size': 0 } });
let junit;

beforeAll(async () => {
  const classes = await compileJava(join(import.meta.dirname, 'Contracts.java'));
  junit = converseWithJava('Contracts', [], { classpath: [classes] });
});
afterAll(() => junit?.stop());

test.each([
  ...[...SUITES, ...HDFS_ONLY_SUITES].map((suite) => ['hdfs', suite]),
  ...SUITES.map((suite) => ['webhdfs', suite]),
])('%s: %s', async (scheme, suite) => {
  const uri = scheme === 'hdfs' ? cluster.hdfs : cluster.web.replace('http', scheme);
  const results = [];
  for (let line = await junit.ask(`${uri} ${suite}`); line !== 'end'; line = await junit.nextLine()) {
    results.push(line.split('\t'));
  }
  const expected = NOT_APPLICABLE[`${scheme} ${suite}`] ?? [];
  const notPassed = results.filter(([, outcome]) => outcome !== 'passed');
  expect(results.length).toBeGreaterThan(expected.length);
  expect(notPassed.filter(([name]) => !expected.includes(name))).toEqual([]);
});
