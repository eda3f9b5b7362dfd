import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { join } from 'node:path';
import { hadoopJarDirectory, sparkHome } from '../../interop/support/peers.ts';
import type { Peer, Row, Side } from '../row.ts';

/** A row as it was measured. */
export interface Result extends Omit<Row, 'prepare'> {
  readonly title: string;
  readonly sides: Partial<Record<Side, { values: number[]; note?: string }>>;
  /** The hardware and the versions. */
  readonly setting: string;
}

export function median({ sides }: Result, side: Side): number | undefined {
  const sorted = sides[side]?.values.toSorted((a, b) => a - b);
  return sorted && (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** How many times better Tusker did than a peer, if both ran. */
export function ratio(result: Result, peer: Peer): number | undefined {
  const times = median(result, peer) / median(result, 'tusker');
  return Number.isFinite(times) ? times : undefined;
}

/** Rounded down, so that no ratio seems to reach a target that it misses. */
export const formatRatio = (times: number): string => `${(Math.floor(times * 10) / 10).toFixed(1)}x`;

function jarVersion(directory: () => string, name: RegExp): string {
  try {
    return name.exec(readdirSync(directory()).join('\n'))[1];
  } catch {
    return 'not installed';
  }
}

export function describeSetting(): string {
  return [
    `${availableParallelism()} cores of ${cpus()[0].model}`,
    `${Math.round(totalmem() / 2 ** 30)} GiB of memory`,
    `Node ${process.versions.node}`,
    `Java ${/"(.*)"/.exec(String(spawnSync('java', ['-version']).stderr))?.[1]}`,
    `Hadoop ${jarVersion(hadoopJarDirectory, /hadoop-common-([\d.]+)\.jar/)}`,
    `Spark ${jarVersion(() => join(sparkHome(), 'jars'), /spark-core_[\d.]+-([\d.]+)\.jar/)}`,
  ].join(', ');
}
