import { expect, test } from 'vitest';
import { matchesQuery } from './monitoring.ts';

test.each([
  ['*:*', true],
  ['Hadoop:service=NameNode,name=FSNamesystem', true],
  ['Hadoop:name=FSNamesystem,service=NameNode', true],
  ['Hadoop:service=NameNode,*', true],
  ['Hadoop:service=*,name=FS*', true],
  ['Hadoop:service=NameNode', false],
  ['Hadoop:service=NameNode,name=FSNamesystemState', false],
  ['java.lang:*', false],
  ['Hadoop', false],
])('the query %s finds the FSNamesystem bean: %s', (query, isFound) => {
  expect(matchesQuery(query, 'Hadoop:service=NameNode,name=FSNamesystem')).toBe(isFound);
});
