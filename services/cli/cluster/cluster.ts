import { join } from 'node:path';
import { Option } from 'commander';
import { quote } from 'shlex';
import { FAULTS_DIRECTORY } from '../../cluster/chaos/faults-directory.ts';
import { describeFaults, readFaults } from '../../cluster/chaos/faults.ts';
import { Cluster } from '../../cluster/cluster.ts';
import { defaultClusterDirectory, isClusterDirectory } from '../../cluster/locations.ts';
import type { ClusterOptions } from '../../cluster/prepare.ts';
import { reapAfter } from '../../cluster/reaper.ts';
import { DRIVERS, PORT_CHOICES } from '../../cluster/record.ts';
import { reportOn, type ClusterReport } from '../../cluster/report.ts';
import { ROLES } from '../../cluster/roles.ts';
import { FRAMEWORKS } from '../../cluster/topology.ts';
import { illegalArgument, ioError } from '../../common/errors.ts';
import { misspeltKeys } from '../misspelt-keys.ts';
import { commanderCommand, countOption, definitionOption, directoryOption } from './options.ts';

interface InDirectory {
  readonly dir: string;
}

interface StartOptions extends InDirectory, Omit<ClusterOptions, 'settings'> {
  readonly D?: Record<string, string>;
  readonly owner?: number;
  readonly json?: boolean;
}

export const command = commanderCommand('tusker cluster', (parser, { stdout, stderr }) => {
  const subcommand = (name: string, description: string): typeof parser =>
    parser.command(name).description(description).addOption(directoryOption());
  const print = (report: ClusterReport, asJson?: boolean): void =>
    void stdout.write(asJson ? `${JSON.stringify(report, null, 2)}\n` : formatReport(report));

  subcommand('start', 'Start whatever is not running, and return once HDFS is writable')
    .addOption(countOption('--workers <N>', 'the number of workers'))
    .addOption(new Option('--ports <CHOICE>', 'the ports to listen on').choices(PORT_CHOICES))
    .addOption(new Option('--framework <NAME>', 'what runs jobs').choices(FRAMEWORKS))
    .addOption(countOption('--name-nodes <N>', 'more than one makes a federation'))
    .addOption(new Option('--driver <NAME>', 'how daemons are run').choices(DRIVERS))
    .option('--image <NAME>', 'the image of the containers')
    .addOption(definitionOption())
    .addOption(countOption('--owner <PID>', 'erase the new cluster when this process ends'))
    .option('--json', 'print the status as JSON')
    .action(async ({ dir, D: settings, json, owner, ...options }: StartOptions) => {
      if (owner && isClusterDirectory(dir))
        throw illegalArgument(`--owner would erase the cluster that is already in ${dir}`);
      const cluster = await Cluster.openOrCreate(dir, options);
      if (owner) reapAfter(owner, cluster.directory, cluster.id);
      for (const fault of describeFaults(readFaults(join(cluster.directory, FAULTS_DIRECTORY))))
        stderr.write(`Until \`tusker chaos heal\`: ${fault}\n`);
      await cluster.start({ ...options, settings });
      print(await reportOn(cluster), json);
      if (!json) stdout.write(`\nTo use it in this shell: eval "$(npx tusker env${directoryFlag(dir)})"\n`);
      for (const hint of misspeltKeys(await cluster.configuration())) stderr.write(`${hint}\n`);
    });

  subcommand('status', 'List the daemons; fail if none is running')
    .option('--json', 'print JSON')
    .action(async ({ dir, json }: InDirectory & { json?: boolean }) => {
      const report = await reportOn(Cluster.open(dir));
      const isStopped = report.daemons.length === 0;
      if (json || !isStopped) print(report, json);
      if (isStopped)
        throw ioError(`The cluster is stopped. Start it with: tusker cluster start${directoryFlag(dir)}`);
    });

  subcommand('stop', 'Stop the daemons and keep the data').action(async ({ dir }: InDirectory) => {
    const wasRunning = (await Cluster.endOrphans(dir)) || (await Cluster.open(dir).stop()).length > 0;
    stdout.write(wasRunning ? 'The cluster has stopped.\n' : 'The cluster was not running.\n');
  });

  subcommand('reset', 'Stop the daemons and erase the data, logs and configuration').action(
    async ({ dir }: InDirectory) => {
      if (!(await Cluster.endOrphans(dir))) await Cluster.open(dir).destroy();
      stdout.write(`Erased the cluster in ${dir}.\n`);
    },
  );
});

export function directoryFlag(directory: string): string {
  return directory === defaultClusterDirectory() ? '' : ` --dir ${quote(directory)}`;
}

export function formatReport({ hdfs, daemons, stopped }: ClusterReport): string {
  const all = [...daemons, ...stopped];
  const hostWidth = Math.max(...all.map(({ host }) => host.length));
  const rows = all.map(({ role, host, pid, web = '' }) => {
    const state = pid === undefined ? 'stopped' : `pid ${String(pid).padEnd(8)} ${web}`;
    return `  ${host.padEnd(hostWidth)}  ${ROLES[role].title.padEnd(18)} ${state}`.trimEnd();
  });
  return `Cluster at ${hdfs}\n${rows.join('\n')}\n`;
}
