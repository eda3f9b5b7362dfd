import { expect, test } from 'vitest';
import { misspeltKeys } from './misspelt-keys.ts';

const known = ['dfs.replication', 'dfs.namenode.rpc-address', 'mapreduce.map.memory.mb'];

test('suggests the key that was meant', () => {
  expect(misspeltKeys(['dfs.replicaton'], known)).toEqual([
    'Unknown setting "dfs.replicaton". Did you mean "dfs.replication"?',
  ]);
});

test("passes known keys, their suffixed forms and a job's own keys", () => {
  expect(misspeltKeys(['dfs.replication', 'dfs.namenode.rpc-address.a', 'wordcount.case'], known)).toEqual(
    [],
  );
});
