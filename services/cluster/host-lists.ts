import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { illegalArgument } from '../common/errors.ts';
import type { Topology } from './topology.ts';

/** Names become directories, container names and arguments of ssh, so nothing else may pass. */
const HOST_NAME = /^[a-z\d]([\w.-]{0,61}[a-z\d])?$/i;

export function checkHostName(name: string, source: string): string {
  if (HOST_NAME.test(name)) return name;
  throw illegalArgument(`${source}: "${name}" is not a host name`);
}

const linesOf = (path: string): string[] => new TextDecoder().decode(readFileSync(path)).split(/\r\n?|\n/);

/** One host a line; `#` starts a comment. */
const hostOn = (line: string): string => line.replace(/#.*/, '').trim();

function readHostList(path: string): string[] {
  if (!existsSync(path)) throw illegalArgument(`${path} is missing: it lists hosts, one a line`);
  const hosts = linesOf(path).flatMap((line, index) => {
    const name = hostOn(line);
    return name === '' ? [] : [checkHostName(name, `${path}:${index + 1}`)];
  });
  if (hosts.length === 0) throw illegalArgument(`${path} lists no host`);
  return [...new Set(hosts)];
}

/** Hadoop 3 calls the file `workers`. */
function workersFile(confDirectory: string): string {
  const path = join(confDirectory, 'workers');
  return existsSync(path) ? path : join(confDirectory, 'slaves');
}

export function readHosts(confDirectory: string): Pick<Topology, 'masters' | 'workers'> {
  return {
    masters: readHostList(join(confDirectory, 'masters')),
    workers: readHostList(workersFile(confDirectory)),
  };
}

/** Adds and removes hosts, and keeps the comments. */
export function writeWorkers(confDirectory: string, workers: readonly string[]): void {
  const path = workersFile(confDirectory);
  const kept = linesOf(path).filter((line) => (hostOn(line) ? workers.includes(hostOn(line)) : line !== ''));
  const added = workers.filter((host) => !kept.map(hostOn).includes(host));
  writeFileSync(path, [...kept, ...added, ''].join('\n'));
}
