import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readHosts, writeWorkers } from './host-lists.ts';

function confWith(text) {
  const directory = mkdtempSync(join(tmpdir(), 'conf-'));
  writeFileSync(join(directory, 'masters'), 'cj.storm');
  writeFileSync(join(directory, 'slaves'), text);
  return directory;
}

const workersIn = (text) => readHosts(confWith(text)).workers;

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

test('changing the workers keeps the comments', () => {
  const directory = confWith('#localhost\r\na # 第一\r\nb');
  writeWorkers(directory, ['a', 'c']);
  expect(readFileSync(join(directory, 'slaves'), 'utf8')).toBe('#localhost\na # 第一\nc\n');
});
