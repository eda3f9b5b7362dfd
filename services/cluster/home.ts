import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { illegalArgument } from '../common/errors.ts';
import { packageFile } from '../common/package-files.ts';
import { HADOOP_VERSION } from '../common/version.ts';
import { replaceText } from './generated-settings.ts';
import { confDirectoryOf } from './locations.ts';

const PROGRAMS = ['tusker', 'hadoop', 'hdfs', 'mapred', 'yarn', 'jps'];

const SCRIPTS = [
  ...['all', 'dfs', 'mapred', 'yarn'].flatMap((group) => [`start-${group}.sh`, `stop-${group}.sh`]),
  ...['hadoop-daemon.sh', 'yarn-daemon.sh', 'mr-jobhistory-daemon.sh'],
];

/** `hadoop jar` knows these by name and runs Tusker's own programs. They exist for globs and searches. */
const STAND_IN_JARS = [
  `share/hadoop/tools/lib/hadoop-streaming-${HADOOP_VERSION}.jar`,
  `share/hadoop/mapreduce/hadoop-mapreduce-examples-${HADOOP_VERSION}.jar`,
  'contrib/streaming/hadoop-streaming-1.2.1.jar',
  'hadoop-examples-1.2.1.jar',
];

export const SAMPLE_TEXT = 'share/elephants.txt';

const EMPTY_ZIP = Buffer.from('PK\x05\x06'.padEnd(22, '\0'), 'latin1');

/** All that `layOutHome` makes at the top of a HADOOP_HOME. */
export const HOME_ENTRIES = [
  ...['bin', 'sbin', 'lib', 'libexec', 'etc', 'conf', 'contrib', 'share', 'logs'],
  'hadoop-examples-1.2.1.jar',
];

/** Tusker later overwrites and erases these names, so none may be somebody else's. */
export function checkUnused(directory: string, entries: readonly string[]): void {
  const taken = entries.find((name) => lstatSync(join(directory, name), { throwIfNoEntry: false }));
  if (taken)
    throw illegalArgument(
      `${directory} already holds "${taken}", which Tusker did not make: choose another directory`,
    );
}

/** Makes or refreshes the layout that handouts expect. An existing configuration is left alone. */
export function layOutHome(home: string, confDirectory: string): void {
  const put = (name: string, contents: Buffer, mode?: number): void => {
    const path = join(home, name);
    if (existsSync(path) && readFileSync(path).equals(contents)) return;
    mkdirSync(dirname(path), { recursive: true });
    replaceText(path, contents, mode);
  };
  const launcher = readFileSync(packageFile('images/home/launcher.sh'));
  // Hadoop 1 has its scripts in bin/, later releases in sbin/.
  for (const name of [...PROGRAMS, ...SCRIPTS]) put(`bin/${name}`, launcher, 0o755);
  for (const name of SCRIPTS) put(`sbin/${name}`, launcher, 0o755);
  put('libexec/hadoop-config.sh', readFileSync(packageFile('images/home/hadoop-config.sh')));
  put(SAMPLE_TEXT, readFileSync(packageFile('images/home/elephants.txt')));
  put('libexec/node-path', Buffer.from(`${process.execPath}\n`));
  for (const name of STAND_IN_JARS) put(name, EMPTY_ZIP);
  if (!existsSync(confDirectory)) cpSync(packageFile('conf'), confDirectory, { recursive: true });
}

export function link(path: string, target: string): void {
  const existing = lstatSync(path, { throwIfNoEntry: false });
  if (existing && (!existing.isSymbolicLink() || readlinkSync(path) === target)) return;
  mkdirSync(dirname(path), { recursive: true });
  rmSync(path, { force: true });
  symlinkSync(target, path);
}

/** The variables that point a shell or a stock client at a HADOOP_HOME. */
export function clientEnvironment(home: string): Record<'HADOOP_HOME' | 'HADOOP_CONF_DIR' | 'PATH', string> {
  const own = [join(home, 'bin'), join(home, 'sbin')];
  const others = (process.env.PATH ?? '').split(delimiter).filter((entry) => !own.includes(entry));
  return {
    HADOOP_HOME: home,
    HADOOP_CONF_DIR: confDirectoryOf(home),
    PATH: [...own, ...others].join(delimiter),
  };
}

/** This process's environment after the home's hadoop-env.sh, without what belongs to a client. */
export function daemonEnvironment(home: string): NodeJS.ProcessEnv {
  const { HADOOP_LOG_DIR, HADOOP_USER_NAME, ...inherited } = process.env;
  const listing = execFileSync('bash', ['-c', '. "$HADOOP_HOME/libexec/hadoop-config.sh" >&2; env -0'], {
    env: { ...inherited, ...clientEnvironment(home) },
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
  return Object.fromEntries(
    [...listing.matchAll(/([^=\0]+)=([^\0]*)\0/g)].map(([, name, value]) => [name, value]),
  );
}
