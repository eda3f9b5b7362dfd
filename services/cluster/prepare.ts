import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ConfigurationValues } from '../common/config/configuration.ts';
import { storageRoot } from '../common/config/core-settings.ts';
import { currentKey } from '../common/config/old-keys.ts';
import { illegalArgument } from '../common/errors.ts';
import { packageFile } from '../common/package-files.ts';
import { writeGeneratedSettings } from './generated-settings.ts';
import { layOutHome, link } from './home.ts';
import { readHosts, writeWorkers } from './host-lists.ts';
import { confDirectoryOf } from './locations.ts';
import { masterSettings, type Settings } from './master-settings.ts';
import type { PortClaims } from './port-claims.ts';
import { isPortFree, LOOPBACK, portId, standardPorts, type PortMap } from './ports.ts';
import { NODES_DIRECTORY } from './processes/process-driver.ts';
import { RECORD_VERSION, sharedSettings, writeRecord, type ClusterRecord } from './record.ts';
import { DEFAULT_FRAMEWORK, placeDaemons, resizeWorkers, type Framework, type Topology } from './topology.ts';

/** Whatever is left out stays as it was at the last start. */
export interface ClusterOptions {
  /** The default is the two of conf/slaves. */
  readonly workers?: number;
  /** `none` starts HDFS alone; jobs then run in the client. */
  readonly framework?: Framework;
  /** More than one makes a federation of ns1, ns2 and so on. */
  readonly nameNodes?: number;
  readonly ports?: ClusterRecord['portChoice'];
  readonly driver?: ClusterRecord['driver'];
  /** For containers; the default is `tusker`. */
  readonly image?: string;
  /** Hadoop configuration for every daemon and client. */
  readonly settings?: ConfigurationValues;
}

export function newRecord(options: ClusterOptions): ClusterRecord {
  return {
    version: RECORD_VERSION,
    id: randomBytes(6).toString('hex'),
    driver: options.driver ?? 'processes',
    image: 'tusker',
    topology: {
      ...readHosts(packageFile('conf')),
      framework: DEFAULT_FRAMEWORK,
      nameNodes: options.nameNodes ?? 1,
    },
    portChoice: 'standard',
    ports: {},
    settings: {},
  };
}

/** Brings a cluster's directory in line with `options` and its host lists. */
export async function prepareCluster(
  home: string,
  before: ClusterRecord,
  options: ClusterOptions,
  isRunning: boolean,
  claims: PortClaims,
): Promise<ClusterRecord> {
  const confDirectory = confDirectoryOf(home);
  layOutHome(home, confDirectory);
  link(join(home, 'conf'), 'etc/hadoop');
  if (join(home, 'lib/tusker') !== packageFile()) link(join(home, 'lib/tusker'), packageFile());
  const { masters, workers } = readHosts(confDirectory);
  const topology: Topology = {
    masters,
    workers: resizeWorkers(workers, options.workers ?? workers.length),
    framework: options.framework ?? before.topology.framework,
    nameNodes: options.nameNodes ?? before.topology.nameNodes,
  };
  const given = Object.entries(options.settings ?? {}).map(
    ([key, value]) => [currentKey(key), String(value)] as const,
  );
  const wanted: ClusterRecord = {
    ...before,
    driver: options.driver ?? before.driver,
    image: options.image ?? before.image,
    topology,
    portChoice: options.ports ?? before.portChoice,
    settings: { ...before.settings, ...Object.fromEntries(given) },
  };
  checkChange(before, wanted, isRunning);
  const kept = wanted.portChoice === before.portChoice ? before.ports : {};
  const record = { ...wanted, ports: await choosePorts(wanted, kept, isRunning, claims) };

  if (topology.workers.length !== workers.length) writeWorkers(confDirectory, topology.workers);
  writeGeneratedSettings(confDirectory, clientSettings(home, record));
  writeRecord(home, record);
  return record;
}

function checkChange(before: ClusterRecord, wanted: ClusterRecord, isRunning: boolean): void {
  const storage = ({ driver, topology }: ClusterRecord): unknown => [
    driver,
    topology.nameNodes,
    topology.masters,
  ];
  if (isStarted(before) && !isDeepStrictEqual(storage(before), storage(wanted))) {
    throw illegalArgument(
      'The driver, the masters and the number of NameNodes decide where the data is, and cannot change. Use another --dir, or erase this one with: tusker cluster reset',
    );
  }
  const { workers } = before.topology;
  const withoutNewWorkers = { ...wanted.topology, workers: wanted.topology.workers.slice(0, workers.length) };
  if (isRunning && !isDeepStrictEqual(before, { ...wanted, topology: withoutNewWorkers })) {
    throw illegalArgument(
      'The cluster is running with other options, and only workers can be added to it. Stop it first: tusker cluster stop',
    );
  }
}

function isStarted(record: ClusterRecord): boolean {
  return Object.keys(record.ports).length > 0;
}

/** Random ports stay the same from start to start while they are free, so that saved URIs keep working. */
async function choosePorts(
  record: ClusterRecord,
  before: PortMap,
  isRunning: boolean,
  claims: PortClaims,
): Promise<PortMap> {
  const standard = standardPorts(placeDaemons(record.topology));
  if (record.portChoice === 'standard') return standard;
  const kept: Record<string, number> = {};
  for (const [id, port] of Object.entries(before)) {
    if (isRunning || (await isPortFree(port))) kept[id] = port;
  }
  return claims.choose(Object.keys(standard), kept);
}

function clientSettings(home: string, record: ClusterRecord): Settings {
  return {
    ...masterSettings(record.topology, (daemon, port) => ({
      host: LOOPBACK,
      port: record.ports[portId(daemon, port)],
    })),
    [storageRoot.key]: join(home, NODES_DIRECTORY, record.topology.masters[0]),
    ...sharedSettings(record),
    // Tasks in containers could not follow the addresses that a job from this machine would bring.
    ...(record.driver === 'containers' && { 'mapreduce.framework.name': 'local' }),
  };
}
