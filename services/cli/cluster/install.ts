import { resolve } from 'node:path';
import { Option } from 'commander';
import { install } from '../../cluster/install.ts';
import { CONF_NAMES } from '../../cluster/locations.ts';
import { commanderCommand } from './options.ts';

export const command = commanderCommand('tusker install', (parser, { stdout }) => {
  parser
    .description('Make a HADOOP_HOME that needs only Node, for real machines')
    .argument('<DIR>')
    .addOption(
      new Option('--conf-dir <NAME>', 'where the site files go').choices(CONF_NAMES).default(CONF_NAMES[0]),
    )
    .action((directory: string, { confDir }: { confDir: string }) => {
      const home = resolve(directory);
      install(home, confDir);
      stdout.write(`Installed in ${home}. Put its bin directory on your PATH, and run start-all.sh.\n`);
    });
});
