import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { illegalArgument, messageOf } from '../common/errors.ts';
import { replaceText } from './generated-settings.ts';
import { isClusterDirectory, RECORD_FILE } from './locations.ts';
import type { Settings } from './master-settings.ts';
import type { PortMap } from './ports.ts';
import type { Topology } from './topology.ts';

export const RECORD_VERSION = 1;

export const DRIVERS = ['processes', 'containers'] as const;
export const PORT_CHOICES = ['standard', 'random'] as const;

/** What a cluster's directory remembers between commands. Which daemons run is never stored, only observed. */
export interface ClusterRecord {
  readonly version: number;
  readonly id: string;
  readonly driver: (typeof DRIVERS)[number];
  /** The image of a cluster of containers. */
  readonly image: string;
  readonly topology: Topology;
  readonly portChoice: (typeof PORT_CHOICES)[number];
  readonly ports: PortMap;
  /** From `-D`. */
  readonly settings: Settings;
}

export function readRecord(directory: string): ClusterRecord {
  if (!isClusterDirectory(directory)) {
    throw illegalArgument(
      `There is no cluster in ${directory}. Start one with: tusker cluster start --dir ${directory}`,
    );
  }
  const path = join(directory, RECORD_FILE);
  try {
    const record = JSON.parse(readFileSync(path, 'utf8')) as ClusterRecord;
    if (record.version === RECORD_VERSION) return record;
    throw new Error(`this release reads version ${RECORD_VERSION}, not ${record.version}`);
  } catch (cause) {
    throw illegalArgument(`Cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
}

export function writeRecord(directory: string, record: ClusterRecord): void {
  replaceText(join(directory, RECORD_FILE), `${JSON.stringify(record, null, 2)}\n`);
}

/** What all the cluster's daemons and clients share, apart from addresses. */
export function sharedSettings({ id, topology, settings }: ClusterRecord): Settings {
  return { ...(topology.nameNodes > 1 && { 'dfs.cluster.id': `CID-${id}` }), ...settings };
}
