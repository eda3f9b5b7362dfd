import { existsSync } from 'node:fs';
import { currentConfDirectory } from '../cluster/locations.ts';
import type { Configuration } from '../common/config/configuration.ts';
import { readConfigurationDirectory } from '../common/config/site-files.ts';
import { illegalArgument } from '../common/errors.ts';

export async function currentConfiguration(): Promise<Configuration> {
  const directory = currentConfDirectory();
  // The defaults could well name another cluster.
  if (process.env.HADOOP_CONF_DIR && !existsSync(directory)) {
    throw illegalArgument(`HADOOP_CONF_DIR is ${directory}, which does not exist`);
  }
  return readConfigurationDirectory(directory);
}
