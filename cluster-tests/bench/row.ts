import type { Bench } from './bench.ts';
import type { Cluster } from './clusters/cluster.ts';

export const PEERS = ['hadoop', 'spark'] as const;
export const SIDES = ['tusker', ...PEERS] as const;

export type Peer = (typeof PEERS)[number];
export type Side = (typeof SIDES)[number];

export interface Measurement {
  /** Less is better. */
  readonly value: number;
  /** A digest or a count of the work's result. It must be the same on every side and in every run. */
  readonly outcome: string;
  /** Printed beside the figure. */
  readonly note?: string;
}

/** One run on one side. It leaves things as it found them. */
export type Trial = () => Promise<Measurement>;

export interface Race {
  readonly title: string;
  readonly trials: Partial<Record<Side, Trial>>;
  finish?(): Promise<unknown>;
}

/** One line of the table. */
export interface Row {
  readonly name: string;
  readonly unit: 's' | 'MiB' | 'B' | '%';
  /** How many times better than each peer Tusker aims to be. */
  readonly targets: Partial<Record<Peer, number>>;
  prepare(bench: Bench): Promise<Race>;
}

/** In seconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** The same trial on the shared clusters of Tusker and of Apache Hadoop. */
export async function onBoth(
  bench: Bench,
  trialOn: (cluster: Cluster) => Trial | Promise<Trial>,
): Promise<Race['trials']> {
  const trials: Race['trials'] = {};
  for (const side of bench.clusterSides) trials[side] = await trialOn(await bench.cluster(side));
  return trials;
}
