import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { Option } from 'commander';
import { COMPOSE_HEADER, composeFile, portVariable } from '../../cluster/containers/compose-file.ts';
import { checkHostName, readHosts, writeWorkers } from '../../cluster/host-lists.ts';
import { PortClaims } from '../../cluster/port-claims.ts';
import { DEFAULT_FRAMEWORK, FRAMEWORKS, resizeWorkers, type Framework } from '../../cluster/topology.ts';
import { illegalArgument, ioError } from '../../common/errors.ts';
import { packageFile } from '../../common/package-files.ts';
import { commanderCommand } from './options.ts';

interface Options {
  readonly file: string;
  readonly framework?: Framework;
}

export const command = commanderCommand('tusker compose', (parser, { stdout }) => {
  const subcommand = (name: string, description: string, isDefault = false): typeof parser =>
    parser
      .command(name, { isDefault })
      .description(description)
      .option('-f, --file <FILE>', 'the Compose file, with conf/ beside it', 'docker-compose.yml');

  subcommand('write', 'Write the Compose file for conf/masters and conf/slaves (the default)', true)
    .addOption(new Option('--framework <NAME>', 'what runs jobs').choices(FRAMEWORKS))
    .action((options: Options) => {
      writeFileSync(options.file, render(options));
      stdout.write(`Wrote ${options.file}. To apply it: docker compose up --wait --remove-orphans\n`);
    });

  subcommand('add-worker', 'Add a host to conf/slaves and to the Compose file, and start it')
    .argument('[HOST]', 'the default is user3.storm, then user4.storm')
    .action((host: string | undefined, options: Options) => {
      const { workers } = readHosts(confBeside(options.file));
      const more = host
        ? [...new Set([...workers, checkHostName(host, 'add-worker')])]
        : resizeWorkers(workers, workers.length + 1);
      writeFileSync(options.file, render(options, more));
      writeWorkers(confBeside(options.file), more);
      const { status } = spawnSync('docker', ['compose', '--file', options.file, 'up', '--wait'], {
        stdio: 'inherit',
      });
      if (status !== 0)
        throw ioError(`${options.file} has the worker, but it did not start. Try: docker compose up --wait`);
      stdout.write(`The workers are ${more.join(', ')}.\n`);
    });

  subcommand('ports', 'Print a free port for each published one, as lines for .env').action(
    async ({ file }: Options) => {
      const published = readFileSync(file, 'utf8').matchAll(/:-(\d+)\}/g);
      const ports = await new PortClaims().choose(
        [...published].map(([, port]) => portVariable(Number(port))),
      );
      for (const [variable, port] of Object.entries(ports)) stdout.write(`${variable}=${port}\n`);
    },
  );
});

function confBeside(file: string): string {
  return join(dirname(file), 'conf');
}

/** The framework stays that of the present file, unless it is given. */
function render({ file, framework }: Options, workers?: readonly string[]): string {
  const present = existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (present !== '' && !present.includes(COMPOSE_HEADER)) {
    throw illegalArgument(`${file} was not written by Tusker: name another with --file`);
  }
  const name = /mapreduce\.framework\.name=(\w+)/.exec(present)?.[1].replace('local', 'none');
  const hosts = readHosts(confBeside(file));
  const topology = {
    masters: hosts.masters,
    workers: workers ?? hosts.workers,
    framework: framework ?? FRAMEWORKS.find((each) => each === name) ?? DEFAULT_FRAMEWORK,
    nameNodes: 1,
  };
  return composeFile(topology, relative(dirname(file), packageFile()) || '.');
}
