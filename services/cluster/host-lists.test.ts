import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readHosts } from './host-lists.ts';

function workersIn(text) {
  const directory = mkdtempSync(join(tmpdir(), 'conf-'));
  writeFileSync(join(directory, 'masters'), 'cj.storm');
  writeFileSync(join(directory, 'slaves'), text);
  return readHosts(directory).workers;
}

test('reads a list as people save it', () => {
  const text = '\uFEFF#localhost\r\n\r\n user1.storm # 第一\r\nuser2.storm\t\r\nuser1.storm';
  expect(workersIn(text)).toEqual(['user1.storm', 'user2.storm']);
});

test.each(['../up', '-v', 'two names', 'a;b'])('refuses %s, with its line', (name) => {
  expect(() => workersIn(`user1.storm\n${name}\n`)).toThrow(`slaves:2: "${name}" is not a host name`);
});

test('refuses an empty list', () => {
  expect(() => workersIn('#localhost\n')).toThrow('lists no host');
});
