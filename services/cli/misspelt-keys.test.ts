import { expect, test } from 'vitest';
import { Configuration } from '../common/config/configuration.ts';
import { misspeltKeys } from './misspelt-keys.ts';

const known = ['dfs.replication', 'dfs.namenode.rpc-address', 'mapreduce.map.memory.mb'];
const warningsFor = (keys) =>
  misspeltKeys(new Configuration(Object.fromEntries(keys.map((key) => [key, 1]))), known);

test('suggests the key that was meant', () => {
  expect(warningsFor(['dfs.replicaton'])).toEqual([
    'Unknown setting "dfs.replicaton". Did you mean "dfs.replication"?',
  ]);
});

test("passes known keys, their suffixed forms and a job's own keys", () => {
  expect(
    warningsFor(['dfs.replication', 'dfs.namenode.rpc-address.a', 'ftp.replication', 'wordcount.case']),
  ).toEqual([]);
});
