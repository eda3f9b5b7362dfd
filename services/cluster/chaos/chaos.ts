import { parseRequest } from '../../common/parse-request.ts';
import type { Controller } from './controller.ts';
import type { ChaosStatus } from './perform.ts';
import { anyRequest, type ChaosRequest } from './requests.ts';

export interface WaitLimit {
  /** Two minutes, unless given. */
  readonly timeoutMs?: number;
}

export interface ReplicaChoice {
  /** Counted from 0, which is the default. */
  readonly block?: number;
  /** By default, the holder whose name comes first. */
  readonly node?: string;
}

/**
 * Faults for a running cluster. A target is a node (`user1`), a role (`datanode`), one daemon (`datanode@user1`)
 * or `all`. Each method resolves, with a sentence about it, once the fault is in force or the wait is over.
 */
export interface Chaos {
  /** As `kill -9`, for the daemons and their tasks. */
  kill(target: string): Promise<string>;
  pause(target: string): Promise<string>;
  resume(target: string): Promise<string>;
  /** Kills what is running, starts it again, and waits until it listens. */
  restart(target: string): Promise<string>;
  /** Cuts `nodes` off from `others`, or from all the rest. With `oneWay`, they can still receive. */
  partition(nodes: string[], options?: { others?: string[]; oneWay?: boolean }): Promise<string>;
  /** Delays all that the node sends. */
  slow(node: string, delayMs: number): Promise<string>;
  /** `path` is a file's, or a block's name. */
  corruptReplica(path: string, choice?: ReplicaChoice): Promise<string>;
  deleteReplica(path: string, choice?: ReplicaChoice): Promise<string>;
  fillDisk(target: string): Promise<string>;
  /** The node's DataNode breaks the next connection that sends it more than `afterBytes`. */
  failPipeline(node: string, afterBytes: number): Promise<string>;
  /** An attempt, or one that is running in the given job or in the newest. */
  killTask(id?: string): Promise<string>;
  /** Lifts every fault, and starts or resumes every daemon. Damaged replicas are for HDFS to repair. */
  heal(): Promise<string>;

  /** Until each block under `path` has its undamaged replicas, on nodes that are up. */
  untilReplicated(path?: string, limit?: WaitLimit): Promise<string>;
  /** Until the NameNode counts the node as dead. */
  untilDead(node: string, limit?: WaitLimit): Promise<string>;
  untilLive(node: string, limit?: WaitLimit): Promise<string>;
  /** Until a job, by default the newest that is running, is half mapped, or as far as `percent` says. */
  untilMapped(options?: WaitLimit & { job?: string; percent?: number }): Promise<string>;
  /** Until HDFS is writable and every running worker has registered. */
  untilReady(limit?: WaitLimit): Promise<string>;

  status(): Promise<ChaosStatus>;
  /** What the console and HTTP clients must show. */
  token(): Promise<string>;
}

/** `open` is called for each request, since a cluster can gain workers. */
export function chaosOver(open: () => Promise<Controller>): Chaos {
  const ask = async (request: ChaosRequest): Promise<string> =>
    (await open()).perform(parseRequest(anyRequest, request));
  return {
    kill: (target) => ask({ action: 'kill', target }),
    pause: (target) => ask({ action: 'pause', target }),
    resume: (target) => ask({ action: 'resume', target }),
    restart: (target) => ask({ action: 'restart', target }),
    partition: (nodes, options) => ask({ action: 'partition', nodes, ...options }),
    slow: (node, delayMs) => ask({ action: 'slow', node, delayMs }),
    corruptReplica: (path, choice) => ask({ action: 'corrupt-replica', path, ...choice }),
    deleteReplica: (path, choice) => ask({ action: 'delete-replica', path, ...choice }),
    fillDisk: (target) => ask({ action: 'fill-disk', target }),
    failPipeline: (node, afterBytes) => ask({ action: 'fail-pipeline', node, afterBytes }),
    killTask: (id) => ask({ action: 'kill-task', id }),
    heal: () => ask({ action: 'heal' }),
    untilReplicated: (path, limit) => ask({ action: 'wait-replicated', path, ...limit }),
    untilDead: (node, limit) => ask({ action: 'wait-dead', node, ...limit }),
    untilLive: (node, limit) => ask({ action: 'wait-live', node, ...limit }),
    untilMapped: (options) => ask({ action: 'wait-mapped', ...options }),
    untilReady: (limit) => ask({ action: 'wait-ready', ...limit }),
    status: async () => (await open()).status(),
    token: () => ask({ action: 'token' }),
  };
}
