/** What a daemon sends to the pages that watch it. Both sides import these types. */
import type { Beans } from '../common/http/daemon-web.ts';
import type { Journal, Overview, PageRequest, PathPage } from '../hdfs/protocol/inspection-protocol.ts';
import type { CounterGroup } from '../mapreduce/client/counter-block.ts';
import type { JobInside } from '../mapreduce/history/job-inside.ts';
import type { AttemptRecord, JobRecord, JobState } from '../mapreduce/history/job-record.ts';

/** A NodeManager or a TaskTracker. */
export interface Worker {
  readonly host: string;
  readonly isLost: boolean;
  /** Megabytes on YARN, and otherwise slots. */
  readonly capacity: number;
  /** Only YARN tells. */
  readonly used?: number;
  readonly containers?: number;
}

/** Fractions of the cluster. */
export interface Queue {
  readonly name: string;
  readonly share: number;
  readonly limit: number;
  readonly used?: number;
}

export interface Application {
  readonly id: string;
  readonly name: string;
  /** `TUSKER`, or what YARN was told, such as `MAPREDUCE` or `SPARK`. */
  readonly type: string;
  readonly user: string;
  readonly queue: string;
  readonly state: JobState;
  readonly progress: number;
  readonly submittedAt: number;
  readonly finishedAt?: number;
  /** Why it waits, or why it failed. */
  readonly diagnostics: string;
}

export interface Compute {
  readonly framework: 'local' | 'classic' | 'yarn';
  readonly masterHost?: string;
  readonly workers: readonly Worker[];
  readonly queues: readonly Queue[];
  /** Those that have not ended and then the latest that have, each newest first. */
  readonly applications: readonly Application[];
}

export interface Job {
  readonly application: Application;
  /** Only for a MapReduce job whose tasks are known. */
  readonly phases?: Pick<JobRecord, 'tasks' | 'progress'>;
  readonly attempts: readonly AttemptRecord[];
  readonly counters: readonly CounterGroup[];
  /** Hadoop's task counters, by name. */
  readonly totals: Readonly<Record<string, number>>;
  readonly inside?: JobInside;
}

export interface Topics {
  storage: { request: null; view: Overview };
  path: { request: PageRequest; view: PathPage };
  journal: { request: null; view: Journal };
  compute: { request: null; view: Compute };
  job: { request: { id: string }; view: Job };
  containers: { request: { id: string }; view: readonly string[] };
  log: { request: { id: string; container: string }; view: string };
  daemon: { request: null; view: { beans: Beans; log?: string } };
}

export type Topic = keyof Topics;

/** A page sends the whole list of what it watches, each as the JSON of a topic and its request. */
export type WatchKey = string;

export type Update<View = unknown> = { readonly view: View } | { readonly problem: string };

/** The beat carries the daemon's clock. Its absence shows that the daemon is paused or cut off. */
export type Message = { readonly beat: number } | ({ readonly key: WatchKey } & Update);

export interface Preview {
  readonly text: string;
  readonly isBinary: boolean;
  readonly isCut: boolean;
}
