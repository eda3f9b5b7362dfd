import type { Command } from '../command.ts';
import { applyGenericOptions } from '../generic-options.ts';
import { runProgram } from './run-program.ts';

const USAGE = `Usage: tusker run JOB.ts [OPTIONS] ARGS

Runs the file's main, or else its default job on IN... OUT.

  -D key=value     Set a property; -D mapreduce.framework.name=local needs no cluster
  -conf FILE       Read properties from an XML file
  -fs URI          Set the default file system; -fs local is this machine's
  -files A,B       Put files in each task's working directory
  -archives A,B    Unpack archives there
`;

export const command: Command = async (line, context) => {
  const before = await applyGenericOptions(await context.configuration(), line);
  const [file, ...rest] = before.args;
  if (file === undefined || file.startsWith('-')) {
    const isHelp = ['-h', '-help', '--help'].includes(file);
    (isHelp ? context.stdout : context.stderr).write(USAGE);
    return isHelp ? 0 : 2;
  }
  return runProgram({ file }, await applyGenericOptions(before.conf, rest), context);
};
