import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const RECORD_FILE = 'cluster.json';

export function isClusterDirectory(directory: string): boolean {
  return existsSync(join(directory, RECORD_FILE));
}

/** The cluster that `tusker env` chose for this shell, or else the user's own. */
export function defaultClusterDirectory(): string {
  const home = process.env.HADOOP_HOME;
  return home && isClusterDirectory(home) ? home : join(homedir(), '.tusker', 'cluster');
}

/** Hadoop's name for the directory of site files, then Hadoop 1's. */
export const CONF_NAMES = ['etc/hadoop', 'conf'] as const;

export function confDirectoryOf(home: string): string {
  const paths = CONF_NAMES.map((name) => join(home, name));
  return paths.find(existsSync) ?? paths[0];
}

export function currentConfDirectory(): string {
  return process.env.HADOOP_CONF_DIR || confDirectoryOf(defaultClusterDirectory());
}

/** Holds `key=value` lines that override the site files. It is set in every container of a cluster. */
export const SETTINGS_VARIABLE = 'TUSKER_SETTINGS';

export function isInClusterContainer(): boolean {
  return Boolean(process.env[SETTINGS_VARIABLE]);
}
