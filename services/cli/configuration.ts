import type { Configuration } from '../common/config/configuration.ts';
import { readConfigurationDirectory } from '../common/config/site-files.ts';

export function currentConfiguration(): Promise<Configuration> {
  return readConfigurationDirectory(process.env.HADOOP_CONF_DIR ?? 'conf');
}
