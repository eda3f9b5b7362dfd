import { attributeCommands } from './commands/attributes.ts';
import { copyCommands } from './commands/copy.ts';
import { displayCommands } from './commands/display.ts';
import { editCommands } from './commands/edit.ts';
import { findCommands } from './commands/find.ts';
import { inspectCommands } from './commands/inspect.ts';
import { listCommands } from './commands/list.ts';
import { removeCommands } from './commands/remove.ts';
import { spaceCommands } from './commands/space.ts';
import { lacking, tableProgram } from './program.ts';
import type { ShellCommand, ShellCommands } from './shell.ts';

const commands: ShellCommands = {
  ...attributeCommands,
  ...copyCommands,
  ...displayCommands,
  ...editCommands,
  ...findCommands,
  ...inspectCommands,
  ...listCommands,
  ...removeCommands,
  ...spaceCommands,
};

/** An old command, which is a current one with `flag` implied. */
function oldName(current: ShellCommand, flag: string, replacement: string): ShellCommand {
  return {
    ...current,
    help: `The old name of "${replacement}".`,
    run(shell, args) {
      shell.note(`${shell.name}: DEPRECATED: Please use '${replacement}' instead.`);
      return current.run(shell, { ...args, flags: new Set([flag, ...args.flags]) });
    },
  };
}

export const command = tableProgram({
  name: 'hadoop fs',
  commands,
  unlisted: {
    '-lsr': oldName(commands['-ls'], '-R', 'ls -R'),
    '-rmr': oldName(commands['-rm'], '-r', '-rm -r'),
    '-dus': oldName(commands['-du'], '-s', 'du -s'),
    '-moveToLocal': lacking('-moveToLocal, and nor does Hadoop: use -get, then -rm'),
    '-setfacl': lacking('access control lists'),
    '-getfattr': lacking('extended attributes'),
    '-setfattr': lacking('extended attributes'),
    '-createSnapshot': lacking('snapshots'),
    '-deleteSnapshot': lacking('snapshots'),
    '-renameSnapshot': lacking('snapshots'),
  },
  failureCode: 1,
});
