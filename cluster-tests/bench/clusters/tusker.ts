import { join } from 'node:path';
import { run } from '../../interop/support/programs.ts';
import { WORKERS, type Cluster, type ClusterOptions, type Output } from './cluster.ts';

export const asOptions = (settings: object): string[] =>
  Object.entries(settings).map(([key, value]) => `-D${key}=${value}`);

export const tusker = (args: string[]): Promise<Output> => run(process.execPath, ['dist/tusker.js', ...args]);

/** What `tusker cluster start` gives on default settings. */
export class TuskerCluster implements Cluster {
  readonly side = 'tusker';
  hdfs = '';
  web = '';
  private daemons: { role: string; pid: number }[] = [];

  constructor(
    readonly directory: string,
    private readonly options: ClusterOptions,
  ) {}

  async start(): Promise<void> {
    const { settings = {}, yarn = true } = this.options;
    const { stdout } = await tusker([
      ...['cluster', 'start', '--dir', this.directory, '--ports', 'random', '--json'],
      ...['--workers', String(WORKERS), '--framework', yarn ? 'yarn' : 'none', ...asOptions(settings)],
    ]);
    ({ hdfs: this.hdfs, web: this.web, daemons: this.daemons } = JSON.parse(stdout));
  }

  async stop(): Promise<void> {
    if (this.daemons.splice(0).length > 0) await tusker(['cluster', 'stop', '--dir', this.directory]);
  }

  pids(role?: string): number[] {
    return this.daemons.filter((daemon) => !role || daemon.role === role).map(({ pid }) => pid);
  }

  fs(...args: string[]): Promise<Output> {
    return this.command('hadoop', 'fs', ...args);
  }

  /** Runs `hadoop`, `mapred` or `tusker`, as the cluster's own shell would. */
  command(...[program, ...args]: string[]): Promise<Output> {
    const env = { HADOOP_HOME: this.directory, HADOOP_CONF_DIR: join(this.directory, 'etc/hadoop') };
    return run(join(this.directory, 'bin', program), args, { env });
  }
}
