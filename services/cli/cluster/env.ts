import { join } from 'node:path';
import { quote } from 'shlex';
import { Cluster } from '../../cluster/cluster.ts';
import { clientEnvironment } from '../../cluster/home.ts';
import { commanderCommand, directoryOption } from './options.ts';

export const command = commanderCommand('tusker env', (parser, { stdout }) => {
  parser
    .description('Print shell commands that point this shell at a cluster: eval "$(tusker env)"')
    .addOption(directoryOption())
    .action(({ dir }: { dir: string }) => {
      const { directory } = Cluster.open(dir);
      const { HADOOP_HOME, HADOOP_CONF_DIR } = clientEnvironment(directory);
      // The shell's own PATH is extended: under npx, this process has another.
      const lines = [
        `export HADOOP_HOME=${quote(HADOOP_HOME)};`,
        `export HADOOP_CONF_DIR=${quote(HADOOP_CONF_DIR)};`,
        `export PATH=${quote(join(directory, 'bin'))}:${quote(join(directory, 'sbin'))}:"$PATH";`,
      ];
      stdout.write(`${lines.join('\n')}\n`);
    });
});
