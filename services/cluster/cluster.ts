import { existsSync, mkdirSync, readdirSync, realpathSync, rmdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Configuration } from '../common/config/configuration.ts';
import { readConfigurationDirectory } from '../common/config/site-files.ts';
import { ioError } from '../common/errors.ts';
import type { DiskLock } from '../common/platform/disk.ts';
import { systemDisk } from '../common/platform/system-disk.ts';
import { FAULTS_DIRECTORY } from './chaos/faults-directory.ts';
import type { DaemonStatus, Driver, StopSignal } from './driver.ts';
import { checkUnused, HOME_ENTRIES } from './home.ts';
import { confDirectoryOf, isClusterDirectory, RECORD_FILE } from './locations.ts';
import { PortClaims } from './port-claims.ts';
import { configuredPort, LOOPBACK, portId, PORTS } from './ports.ts';
import { newRecord, prepareCluster, type ClusterOptions } from './prepare.ts';
import { endProcess, processesOf } from './processes/background.ts';
import { NODES_DIRECTORY, ProcessDriver } from './processes/process-driver.ts';
import { waitUntilReady } from './readiness.ts';
import { readRecord, writeRecord, type ClusterRecord } from './record.ts';
import { describeDaemon, type Role } from './roles.ts';
import type { RunOptions, RunResult } from './run-command.ts';
import { among, isWorkerRole, placeDaemons, selectDaemons, type Placement } from './topology.ts';

const CLUSTER_ENTRIES = [...HOME_ENTRIES, NODES_DIRECTORY, FAULTS_DIRECTORY];
const LOCK_FILE = 'in_use.lock';
const LOCK_WAIT_MS = 120_000;
const LOCK_POLL_MS = 100;

export type DaemonFilter = (daemon: Placement) => boolean;

const everyDaemon: DaemonFilter = () => true;

/** A cluster on this machine, kept in one directory that is also its HADOOP_HOME. */
export class Cluster {
  private readonly claims = new PortClaims();

  private constructor(
    readonly directory: string,
    private record: ClusterRecord,
  ) {}

  static open(directory: string): Cluster {
    const record = readRecord(resolve(directory));
    return new Cluster(realpathSync(directory), record);
  }

  static async openOrCreate(directory: string, options: ClusterOptions): Promise<Cluster> {
    mkdirSync(directory, { recursive: true });
    try {
      checkUnused(directory, CLUSTER_ENTRIES);
    } catch (error) {
      // Asked second, since another start may be laying out the directory right now.
      if (!isClusterDirectory(directory)) throw error;
    }
    const record = newRecord(options);
    // Every later command, a reset too, begins by asking for the status. A record that fails it must not be written.
    if (!isClusterDirectory(directory)) await new Cluster(resolve(directory), record).status();
    await withLock(directory, async () => {
      if (isClusterDirectory(directory)) return;
      await Cluster.endOrphans(directory);
      writeRecord(directory, record);
    });
    return Cluster.open(directory);
  }

  /** Ends the processes of a cluster whose directory was deleted under it, and tells whether there were any. */
  static async endOrphans(directory: string): Promise<boolean> {
    if (existsSync(join(directory, 'libexec'))) return false;
    const orphans = processesOf(existsSync(directory) ? realpathSync(directory) : resolve(directory));
    await Promise.all(orphans.map(({ pid }) => endProcess(pid, 'SIGTERM')));
    return orphans.length > 0;
  }

  get id(): string {
    return this.record.id;
  }

  get isInContainers(): boolean {
    return this.record.driver === 'containers';
  }

  get placements(): Placement[] {
    return placeDaemons(this.record.topology);
  }

  /** The configuration of a client on this machine. */
  configuration(): Promise<Configuration> {
    return readConfigurationDirectory(confDirectoryOf(this.directory));
  }

  async status(): Promise<DaemonStatus[]> {
    return (await this.driver()).status();
  }

  /** Where a daemon's port, named as in `PORTS`, can be dialled from this machine. */
  addressOf(daemon: Placement, name: string, conf: Configuration): string | undefined {
    const port = PORTS[daemon.role].find((each) => each.name === name);
    if (!port) return undefined;
    const number = isWorkerRole(daemon.role)
      ? this.record.ports[portId(daemon, port)]
      : configuredPort(conf, daemon, port);
    return `${LOOPBACK}:${number}`;
  }

  /** The daemons of a role, or the one on `host`. */
  select(role: Role, host?: string): DaemonFilter {
    return among(selectDaemons(this.placements, role, host));
  }

  /** Starts the chosen daemons that are down, and gives them once they listen. If one fails, none is left. */
  launch(options: ClusterOptions = {}, filter = everyDaemon): Promise<Placement[]> {
    return withLock(this.directory, async () => {
      this.record = readRecord(this.directory);
      const running = await this.running();
      this.record = await prepareCluster(
        this.directory,
        this.record,
        options,
        running.length > 0,
        this.claims,
      );
      const down = this.placements.filter((daemon) => filter(daemon) && !among(running)(daemon));
      const driver = await this.driver();
      try {
        await driver.start(down);
      } catch (error) {
        await driver.stop(down, 'SIGTERM');
        throw error;
      }
      return down;
    });
  }

  /** As `launch`, then waits until HDFS is writable and every running worker has registered. */
  async start(options: ClusterOptions = {}, filter = everyDaemon): Promise<Placement[]> {
    const launched = await this.launch(options, filter);
    const driver = await this.driver();
    const checkAlive = async (): Promise<void> => {
      const running = await this.running();
      const dead = launched.find((daemon) => !among(running)(daemon));
      if (!dead) return;
      const words = await driver.lastWords(dead);
      await this.stop(among(launched));
      throw ioError(`${describeDaemon(dead)} has stopped: ${words}`);
    };
    await waitUntilReady(await this.configuration(), await this.running(), { checkAlive });
    return launched;
  }

  /** Gives the daemons that it stopped. */
  async stop(filter = everyDaemon, signal: StopSignal = 'SIGTERM'): Promise<Placement[]> {
    return (await this.driver()).stop(this.placements.filter(filter), signal);
  }

  async runOnMaster(command: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    return (await this.driver()).runOnMaster(command, options);
  }

  /** Ends every daemon and erases all that Tusker made. Other files in the directory stay. */
  async destroy(): Promise<void> {
    await (await this.driver()).destroy();
    this.claims.release();
    for (const name of [...CLUSTER_ENTRIES, LOCK_FILE, RECORD_FILE]) {
      rmSync(join(this.directory, name), { recursive: true, force: true, maxRetries: 5 });
    }
    if (existsSync(this.directory) && readdirSync(this.directory).length === 0) rmdirSync(this.directory);
  }

  private async running(): Promise<DaemonStatus[]> {
    return (await this.status()).filter(({ pid }) => pid !== undefined);
  }

  private async driver(): Promise<Driver> {
    const { directory, record } = this;
    if (record.driver === 'processes')
      return new ProcessDriver(directory, record, () => this.configuration());
    const { ContainerDriver } = await import('./containers/container-driver.ts');
    return new ContainerDriver(directory, record);
  }
}

/** Two commands that start one cluster take turns. */
async function withLock<T>(directory: string, work: () => Promise<T>): Promise<T> {
  const deadline = performance.now() + LOCK_WAIT_MS;
  let lock: DiskLock | undefined;
  while (!lock) {
    try {
      lock = await systemDisk.lock(directory);
    } catch (error) {
      if (!ioError.is(error) || performance.now() > deadline) throw error;
      await delay(LOCK_POLL_MS);
    }
  }
  try {
    return await work();
  } finally {
    lock.release();
  }
}
