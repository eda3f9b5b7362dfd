import { parseArgs } from 'node:util';
import { HADOOP_VERSION } from '../../common/version.ts';
import type { Command } from '../command.ts';
import { installHadoop } from './install.ts';
import { hadoopDirectory } from './installation.ts';

const USAGE = `Usage: tusker java setup [--dir DIR]

Gets the jars of Apache Hadoop ${HADOOP_VERSION} through Maven, into DIR (default: TUSKER_JAVA_DIR, or ~/.tusker/java).
`;

export const command: Command = async (args, { stdout, stderr }) => {
  const options = { dir: { type: 'string' }, help: { type: 'boolean', short: 'h' } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (values.help || positionals.join(' ') !== 'setup') {
    (values.help ? stdout : stderr).write(USAGE);
    return values.help ? 0 : 1;
  }
  const directory = hadoopDirectory(values.dir);
  stdout.write(`Setting up Apache Hadoop ${HADOOP_VERSION} in ${directory}\n`);
  await installHadoop(directory);
  if (directory !== hadoopDirectory())
    stdout.write(`Set TUSKER_JAVA_DIR=${values.dir} for the cluster and for your shell.\n`);
  stdout.write('Compile with: javac -cp "$(hadoop classpath)" MyJob.java\n');
  return 0;
};
