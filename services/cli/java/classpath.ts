import { readdir } from 'node:fs/promises';
import { basename, delimiter, dirname, join } from 'node:path';
import { illegalArgument } from '../../common/errors.ts';
import type { Command } from '../command.ts';
import { hadoopClasspath } from './installation.ts';

async function expand(entry: string): Promise<string[]> {
  if (basename(entry) !== '*') return [entry];
  const jars = (await readdir(dirname(entry))).filter((name) => name.endsWith('.jar'));
  return jars.sort().map((name) => join(dirname(entry), name));
}

export const command: Command = async (args, { stdout }) => {
  if (args.some((each) => each !== '--glob')) throw illegalArgument('Usage: hadoop classpath [--glob]');
  const entries =
    args.length > 0 ? (await Promise.all(hadoopClasspath().map(expand))).flat() : hadoopClasspath();
  stdout.write(`${entries.join(delimiter)}\n`);
  return 0;
};
