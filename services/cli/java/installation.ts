import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { currentConfDirectory } from '../../cluster/locations.ts';
import { ioError } from '../../common/errors.ts';
import { HADOOP_VERSION } from '../../common/version.ts';

const NO_JARS =
  'Java jobs need Apache Hadoop\'s jars, which are not installed. Run "tusker java setup" to get them.';
const NO_JDK =
  'Java jobs need a JDK (25, or at least 17), and none was found. Install one, and put it on PATH or in JAVA_HOME.';

/** The jars lie where Hadoop's default class paths look for them. */
export const JARS = 'share/hadoop/common/lib';
export const DEFAULTS = 'etc';

export function hadoopDirectory(
  parent = process.env.TUSKER_JAVA_DIR || join(homedir(), '.tusker', 'java'),
): string {
  return resolve(parent, `hadoop-${HADOOP_VERSION}`);
}

export function javaHome(): string | undefined {
  const { JAVA_HOME, PATH = '' } = process.env;
  const homes = JAVA_HOME ? [JAVA_HOME] : PATH.split(delimiter).map((directory) => dirname(directory));
  return homes.find((home) => existsSync(join(home, 'bin', 'java')));
}

export function javaProgram(): string {
  const home = javaHome();
  if (!home)
    throw ioError(
      process.env.JAVA_HOME ? `JAVA_HOME is ${process.env.JAVA_HOME}, which has no bin/java` : NO_JDK,
    );
  return join(home, 'bin', 'java');
}

/** The site files, Tusker's defaults, the jars, and then the user's HADOOP_CLASSPATH. */
export function hadoopClasspath(): string[] {
  const directory = hadoopDirectory();
  if (!existsSync(directory)) throw ioError(NO_JARS);
  const own = (process.env.HADOOP_CLASSPATH ?? '').split(delimiter).filter(Boolean);
  return [resolve(currentConfDirectory()), join(directory, DEFAULTS), join(directory, JARS, '*'), ...own];
}

/** For containers. The jars may be installed after the NodeManager has started. */
export function javaEnvironment(): Record<string, string | undefined> {
  const homes = ['COMMON', 'HDFS', 'YARN', 'MAPRED'].map(
    (part) => [`HADOOP_${part}_HOME`, hadoopDirectory()] as const,
  );
  return { ...Object.fromEntries(homes), JAVA_HOME: javaHome(), MALLOC_ARENA_MAX: '4' };
}

/** Names the cause when a container has failed because this node cannot run Java jobs. */
export function adviseOnJava(diagnostics: string): string | undefined {
  if (diagnostics.includes('bin/java: No such file')) return `${NO_JDK} Then restart the cluster.`;
  const lacksJars =
    diagnostics.includes('load main class org.apache.hadoop') && !existsSync(hadoopDirectory());
  return lacksJars ? NO_JARS : undefined;
}
