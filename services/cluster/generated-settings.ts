import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { currentKey } from '../common/config/old-keys.ts';
import { formatProperties, parseProperties, SITE_FILES } from '../common/config/site-files.ts';
import type { Settings } from './master-settings.ts';

const BEGIN =
  '  <!-- BEGIN GENERATED: Tusker rewrites this part at each start. Put your settings above. -->\n';
const END = '  <!-- END GENERATED -->\n';
const GENERATED = /[ \t]*<!-- BEGIN GENERATED[^]*?END GENERATED -->\r?\n?/;
const CLOSING_TAG = /<\/configuration\s*>(?![^]*<\/configuration)/;

type SiteFile = (typeof SITE_FILES)[number];

/** Stock clients load only the files of the components that they use. */
function usualFileOf(key: string): SiteFile {
  if (key.startsWith('dfs.')) return 'hdfs-site.xml';
  if (key.startsWith('mapred')) return 'mapred-site.xml';
  return key.startsWith('yarn.') ? 'yarn-site.xml' : 'core-site.xml';
}

/**
 * Puts `settings` in a marked part at the end of the site files, where they override the user's own text
 * without disturbing it.
 */
export function writeGeneratedSettings(confDirectory: string, settings: Settings): void {
  for (const name of SITE_FILES) {
    const path = join(confDirectory, name);
    const before = existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : formatProperties([]);
    parseProperties(before, path);
    const own = before
      .replace(GENERATED, '')
      .replace(/<configuration\s*\/>/, '<configuration>\n</configuration>');
    const ownKeys = parseProperties(own, path).map((property) => currentKey(property.name));
    const entries = Object.entries(settings)
      .map(([key, value]) => [currentKey(key), value] as const)
      .filter(([key]) => usualFileOf(key) === name || ownKeys.includes(key));
    const properties = / *<property>[^]*<\/property>\n/.exec(formatProperties(entries))?.[0];
    const after = own.replace(CLOSING_TAG, (tag) => (properties ? BEGIN + properties + END + tag : tag));
    if (after !== before || !existsSync(path)) replaceText(path, after);
  }
}

/** A command that reads the file meanwhile sees the old text or the new. */
export function replaceText(path: string, text: string | Buffer, mode = 0o644): void {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, text, { mode, flush: true });
  renameSync(draft, path);
}
