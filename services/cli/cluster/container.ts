import { Argument } from 'commander';
import { keep } from '../../cluster/chaos/keeper.ts';
import { checkHealth, configureNode } from '../../cluster/containers/node.ts';
import { currentConfDirectory } from '../../cluster/locations.ts';
import { ROLES, type Role } from '../../cluster/roles.ts';
import { commanderCommand } from './options.ts';

export const command = commanderCommand('tusker container', (parser, { configuration }) => {
  parser
    .command('configure')
    .description("Write this container's configuration")
    .action(() => configureNode(currentConfDirectory()));
  parser
    .command('ready')
    .description("Fail unless this host's daemons, or one of them, are ready")
    .addArgument(new Argument('[role]').choices(Object.keys(ROLES)))
    .action(async (role?: Role) => checkHealth(await configuration(), role));
  parser
    .command('keep <COMMAND...>')
    .description('Configure, then run a daemon so that tusker chaos can kill and revive it')
    .action(async (line: string[]) => {
      configureNode(currentConfDirectory());
      await keep(line, await configuration());
    });
});
