import { resolve } from 'node:path';
import { install } from '../../cluster/install.ts';
import { commanderCommand } from './options.ts';

export const command = commanderCommand('tusker install', (parser, { stdout }) => {
  parser
    .description('Make a HADOOP_HOME that needs only Node, for real machines')
    .argument('<DIR>')
    .action((directory: string) => {
      const home = resolve(directory);
      install(home);
      stdout.write(`Installed in ${home}. Put its bin directory on your PATH, and run start-all.sh.\n`);
    });
});
