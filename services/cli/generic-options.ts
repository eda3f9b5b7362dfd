import type { Configuration } from '../common/config/configuration.ts';
import { defaultFileSystem } from '../common/config/core-settings.ts';
import { illegalArgument } from '../common/errors.ts';

export interface GenericOptions {
  readonly conf: Configuration;
  /** What is left for the command itself. */
  readonly args: string[];
}

type Apply = (conf: Configuration, value: string) => unknown;

/** The job client finds the lists of files to ship under Hadoop's own keys. */
const appendTo =
  (key: string): Apply =>
  (conf, value) =>
    conf.set(key, conf.has(key) ? `${conf.get(key)},${value}` : value);

function define(conf: Configuration, property: string): void {
  const equals = property.indexOf('=');
  if (equals < 1) throw illegalArgument(`-D needs key=value, but got "${property}"`);
  conf.set(property.slice(0, equals), property.slice(equals + 1));
}

/** In the order in which they take effect, so that -D has the last word. */
const OPTIONS = new Map<string, Apply>([
  ['-conf', async (conf, path) => (await import('../common/config/site-files.ts')).loadSiteFile(conf, path)],
  ['-fs', (conf, uri) => conf.set(defaultFileSystem, uri === 'local' ? 'file:///' : uri)],
  [
    '-jt',
    (conf, master) =>
      master === 'local'
        ? conf.set('mapreduce.framework.name', 'local')
        : conf.set('mapreduce.jobtracker.address', master).set('yarn.resourcemanager.address', master),
  ],
  ['-D', define],
  ['-files', appendTo('tmpfiles')],
  ['-archives', appendTo('tmparchives')],
  ['-libjars', appendTo('tmpjars')],
]);

/** Takes Hadoop's generic options from the front of a command line. `base` is not changed. */
export async function applyGenericOptions(
  base: Configuration,
  line: readonly string[],
): Promise<GenericOptions> {
  const args = [...line];
  const given: [option: string, value: string][] = [];
  while (args.length > 0) {
    if (/^-D.+=/s.test(args[0])) args.splice(0, 1, '-D', args[0].slice(2));
    if (!OPTIONS.has(args[0])) break;
    const [option, value] = args.splice(0, 2);
    if (value === undefined) throw illegalArgument(`${option} needs a value`);
    given.push([option, value]);
  }
  const conf = base.with();
  for (const [name, apply] of OPTIONS) {
    for (const [option, value] of given) if (option === name) await apply(conf, value);
  }
  return { conf, args };
}
