import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { compileJava } from '../interop/support/java.ts';
import type { Cluster, ClusterOptions, Output } from './clusters/cluster.ts';
import { HadoopCluster } from './clusters/hadoop.ts';
import { java, type JavaOptions } from './clusters/java.ts';
import { TuskerCluster } from './clusters/tusker.ts';
import type { Side } from './row.ts';

const CLUSTERS = { tusker: TuskerCluster, hadoop: HadoopCluster };

type ClusterSide = keyof typeof CLUSTERS;
type ClusterOf<S extends ClusterSide> = InstanceType<(typeof CLUSTERS)[S]>;

/** What the rows of one invocation share. Everything is made at its first use. */
export class Bench {
  private readonly shared = new Map<string, Promise<unknown>>();
  private readonly cleanUps: (() => Promise<unknown>)[] = [];

  constructor(
    readonly scale: number,
    readonly sides: readonly Side[],
    /** Removed at the end. */
    readonly scratch: string,
    /** Kept from one invocation to the next. */
    readonly cache: string,
  ) {}

  get clusterSides(): ClusterSide[] {
    return this.sides.filter((side) => side !== 'spark');
  }

  scaled(size: number): number {
    return Math.ceil(size * this.scale);
  }

  once<T>(name: string, make: () => Promise<T>): Promise<T> {
    if (!this.shared.has(name)) this.shared.set(name, make());
    return this.shared.get(name) as Promise<T>;
  }

  atEnd(cleanUp: () => Promise<unknown>): void {
    this.cleanUps.push(cleanUp);
  }

  /** Running, with YARN, for any row to use. */
  cluster<S extends ClusterSide>(side: S): Promise<ClusterOf<S>> {
    return this.once(side, async () => {
      const cluster = this.newCluster(side);
      await cluster.start();
      return cluster;
    });
  }

  /** For a row that needs one to itself. It is not started. */
  newCluster<S extends ClusterSide>(side: S, options: ClusterOptions = {}): ClusterOf<S> {
    const cluster = new CLUSTERS[side](mkdtempSync(join(this.scratch, `${side}-`)), options);
    this.atEnd(() => cluster.stop());
    return cluster as ClusterOf<S>;
  }

  /** The folder of these sources' classes. */
  javaClasses(...sources: string[]): Promise<string> {
    return this.once(sources.join(), () => compileJava(...sources));
  }

  /** Runs a `Tool` on Apache's client library, against either side's HDFS. */
  stock(cluster: Cluster, mainClass: string, args: string[], options?: JavaOptions): Promise<Output> {
    return java(mainClass, ['-fs', cluster.hdfs, '-Ddfs.replication=2', ...args], options);
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.cleanUps.splice(0).map((cleanUp) => cleanUp()));
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
