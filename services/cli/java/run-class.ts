import { delimiter } from 'node:path';
import type { Command } from '../command.ts';
import { runInForeground } from './foreground.ts';
import { hadoopClasspath, javaProgram } from './installation.ts';
import { QUICK_JVM, QUIET_JVM } from './job-defaults.ts';

/** `hadoop CLASSNAME [ARGS]`: runs a Java class on Hadoop's class path. */
export const command: Command = async (args, { configuration, stderr }) => {
  const classpath = hadoopClasspath().join(delimiter);
  const { HADOOP_OPTS = '', HADOOP_CLIENT_OPTS = '' } = process.env;
  const own = `${HADOOP_OPTS} ${HADOOP_CLIENT_OPTS}`.split(/\s+/).filter(Boolean);
  // The JVM refuses to start with two collectors.
  const flags = own.some((flag) => /^-XX:\+Use\w+GC$/.test(flag)) ? own : [...QUICK_JVM, ...own];
  const code = await runInForeground(javaProgram(), [...QUIET_JVM, ...flags, '-cp', classpath, ...args]);
  if (code !== 0 && (await configuration()).get('mapreduce.framework.name') === 'classic') {
    stderr.write(
      'Java jobs run only on YARN, and this cluster has a JobTracker. Start it with --framework yarn.\n',
    );
  }
  return code;
};
