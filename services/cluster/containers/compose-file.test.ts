import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { packageFile } from '../../common/package-files.ts';
import { readHosts } from '../host-lists.ts';
import { DEFAULT_FRAMEWORK, resizeWorkers } from '../topology.ts';
import { composeFile } from './compose-file.ts';

const shipped = { ...readHosts(packageFile('conf')), framework: DEFAULT_FRAMEWORK, nameNodes: 1 };
const servicesOf = (changes) =>
  parse(composeFile({ ...shipped, ...changes }, '.'), { merge: true, maxAliasCount: -1 }).services;

test('docker-compose.yml is what `tusker compose` writes', () => {
  expect(readFileSync(packageFile('docker-compose.yml'), 'utf8')).toBe(composeFile(shipped, '.'));
});

test.each(['classic', 'yarn'])('with %s, every port is distinct, movable and on loopback', (framework) => {
  const mappings = Object.values(servicesOf({ framework, workers: resizeWorkers([], 100) })).flatMap(
    ({ ports = [] }) => ports,
  );
  const ports = mappings.map((each) =>
    Number(/^127\.0\.0\.1:\$\{TUSKER_PORT_(\d+):-\1\}:\d+$/.exec(each)[1]),
  );
  expect(new Set(ports).size).toBe(ports.length);
  expect(ports).toEqual(expect.arrayContaining([9000, 9001, 50070, 50090, 50030, 50060, 8088, 9870]));
});

test('a new worker changes no other service, so that Compose restarts none', () => {
  expect(servicesOf({ workers: resizeWorkers(shipped.workers, 3) })).toMatchObject(servicesOf({}));
});

test('a second master takes the SecondaryNameNode, and a master may be a worker too', () => {
  const services = servicesOf({ masters: ['a.lab', 'b.lab'], workers: ['a.lab'], framework: 'none' });
  expect(Object.keys(services)).toEqual([
    'a',
    'a-namenode',
    'a-datanode',
    'b',
    'b-secondarynamenode',
    'shared-folder',
  ]);
});

test('refuses names that cannot be containers', () => {
  expect(() => servicesOf({ workers: ['cj.other'] })).toThrow('would both be the container "cj"');
  expect(() => servicesOf({ workers: ['localhost'] })).toThrow('cannot be named localhost');
});
