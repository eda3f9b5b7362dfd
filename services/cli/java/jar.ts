import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { fileNotFound, illegalArgument } from '../../common/errors.ts';
import type { Command } from '../command.ts';

/** The size of a zip file with no entries, as the stand-ins in HADOOP_HOME are. */
const EMPTY_JAR_BYTES = 22;

const STREAMING_JAR = /^hadoop-([\d.]+-)?streaming.*\.jar$/;
const EXAMPLES_JAR = /^hadoop.*examples.*\.jar$/;

export const command: Command = async ([jar, ...args], context) => {
  if (jar === undefined) throw illegalArgument('Usage: hadoop jar JAR [MAIN_CLASS] [ARGS]');
  const name = basename(jar);
  if (STREAMING_JAR.test(name)) return (await import('../mapreduce/streaming.ts')).command(args, context);

  const file = statSync(jar, { throwIfNoEntry: false });
  if (EXAMPLES_JAR.test(name) && (file?.size ?? 0) <= EMPTY_JAR_BYTES) {
    context.stderr.write(`${name} is not a real jar here, so Tusker's own examples run in its place.\n`);
    return (await import('../mapreduce/example.ts')).command(args, context);
  }
  if (!file?.isFile()) throw fileNotFound(`JAR does not exist or is not a normal file: ${jar}`);
  return (await import('./run-class.ts')).command(['org.apache.hadoop.util.RunJar', jar, ...args], context);
};
