import type { Configuration } from '../../common/config/configuration.ts';
import { oldKeysOf } from '../../common/config/old-keys.ts';
import { addedEnvironment, maxVariableLength } from './settings.ts';

/** The worker's own variables, then every job property under its current and old names, then `-cmdenv`. */
export function scriptEnvironment(conf: Configuration): NodeJS.ProcessEnv {
  const environment = { ...process.env };
  const limit = conf.get(maxVariableLength);
  for (const [key] of conf.entries()) {
    const value = (conf.get(key) ?? '').replaceAll('\0', '').slice(0, limit < 0 ? undefined : limit);
    for (const name of [key, ...oldKeysOf(key)]) environment[name.replace(/[^A-Za-z0-9]/g, '_')] = value;
  }
  for (const item of conf.get(addedEnvironment)) {
    const equals = item.indexOf('=');
    environment[item.slice(0, equals)] = item.slice(equals + 1);
  }
  return environment;
}
