import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Configuration } from '../common/config/configuration.ts';
import { chaosOver, type Chaos } from './chaos/chaos.ts';
import { clusterController } from './chaos/controller.ts';
import { Cluster } from './cluster.ts';
import { clientEnvironment } from './home.ts';
import { confDirectoryOf } from './locations.ts';
import type { ClusterOptions } from './prepare.ts';
import { reapAfterThisProcess } from './reaper.ts';
import { reportOn, type ClusterReport } from './report.ts';
import type { Role } from './roles.ts';
import { runCommand, type RunOptions, type RunResult } from './run-command.ts';

/** In each method, `host` is `user1.storm` or `user1`; without it, every daemon of the role is meant. */
export interface DisposableCluster extends Pick<ClusterReport, 'hdfs' | 'web' | 'nameNodes' | 'dir'> {
  /** Holds the site files for any Hadoop client. */
  readonly confDir: string;
  /** The same, as `openFileSystems` takes it. */
  readonly conf: Configuration;
  /** HADOOP_HOME, HADOOP_CONF_DIR, and a PATH with `hadoop` and the rest. */
  readonly env: Readonly<Record<string, string>>;
  /** Faults, and waits for their consequences. */
  readonly chaos: Chaos;
  /** The daemons that are running now. */
  daemons(): Promise<ClusterReport['daemons']>;
  /** Runs a program on this machine with `env`, as in `run(['hadoop', 'fs', '-ls', '/'])`. */
  run(command: readonly string[], options?: RunOptions): Promise<RunResult>;
  /** The same, but with containers it runs inside cj.storm, from where jobs reach the workers. */
  runOnMaster(command: readonly string[], options?: RunOptions): Promise<RunResult>;
  /** As `kill -9`. */
  kill(role: Role, host?: string): Promise<void>;
  /** Stops the daemon if it runs, starts it with the same ports and data, and waits until it listens. */
  restart(role: Role, host?: string): Promise<void>;
  /** Starts whatever is down, with more workers if asked, and waits until the cluster is ready. */
  start(options?: Pick<ClusterOptions, 'workers'>): Promise<void>;
  /** Ends the daemons and erases the data. */
  stop(): Promise<void>;
}

/** Starts a cluster on free ports, in a temporary directory. It is erased when this process ends, however it ends. */
export async function startCluster(options: ClusterOptions = {}): Promise<DisposableCluster> {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'tusker-')));
  const reaper = reapAfterThisProcess(directory);
  const erase = (): void => {
    rmSync(directory, { recursive: true, force: true });
    reaper.kill();
  };
  const cluster = await Cluster.openOrCreate(directory, options).catch((error: unknown) => {
    erase();
    throw error;
  });
  let stopping: Promise<void> | undefined;
  const stop = (): Promise<void> => (stopping ??= cluster.destroy().then(erase));
  try {
    await cluster.start({ ports: 'random', ...options });
  } catch (error) {
    // If the clean-up fails too, the first failure is the one to report.
    await stop().catch(() => undefined);
    throw error;
  }

  const { hdfs, web, nameNodes, dir } = await reportOn(cluster);
  const env = clientEnvironment(dir);
  return {
    hdfs,
    web,
    nameNodes,
    dir,
    confDir: confDirectoryOf(dir),
    conf: await cluster.configuration(),
    env,
    chaos: chaosOver(() => clusterController(cluster)),
    daemons: async () => (await reportOn(cluster)).daemons,
    run: (command, runOptions) => runCommand(command, { ...runOptions, env: { ...env, ...runOptions?.env } }),
    runOnMaster: (command, runOptions) => cluster.runOnMaster(command, runOptions),
    kill: async (role, host) => void (await cluster.stop(cluster.select(role, host), 'SIGKILL')),
    async restart(role, host) {
      await cluster.stop(cluster.select(role, host));
      await cluster.launch({}, cluster.select(role, host));
    },
    start: async (more) => void (await cluster.start(more)),
    stop,
  };
}
