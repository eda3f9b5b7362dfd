import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { currentKey } from '../common/config/old-keys.ts';
import {
  decodeXml,
  formatProperties,
  formatProperty,
  parseProperties,
  SITE_FILES,
} from '../common/config/site-files.ts';
import type { Settings } from './master-settings.ts';

const BEGIN =
  '  <!-- BEGIN GENERATED: Tusker rewrites this part at each start. Put your settings outside it. -->\n';
const END = '  <!-- END GENERATED -->\n';
const GENERATED = /[ \t]*<!-- BEGIN GENERATED[^]*?END GENERATED -->\r?\n?/g;
const DECLARED_ENCODING = /(?<=^<\?xml[^>]*encoding=["'])(?!UTF-8)[\w-]+/i;
const COMMENT_OR_OPENING_TAG = /<!--[^]*?-->|(<configuration\b[^>]*>(?:\r?\n)?)/g;
const CLOSING_TAG = /<\/configuration\s*>(?![^]*<\/configuration)/;

type SiteFile = (typeof SITE_FILES)[number];

/** Stock clients load only the files of the components that they use. */
function usualFileOf(key: string): SiteFile {
  if (key.startsWith('dfs.')) return 'hdfs-site.xml';
  if (key.startsWith('mapred')) return 'mapred-site.xml';
  return key.startsWith('yarn.') ? 'yarn-site.xml' : 'core-site.xml';
}

const marked = (properties: readonly string[]): string =>
  properties.length > 0 ? BEGIN + properties.join('') + END : '';

/**
 * Puts `settings` in a marked part at the end of the site files, where they override the user's own text
 * without disturbing it. Only an earlier final property overrides a final one, so those go at the start.
 */
export function writeGeneratedSettings(confDirectory: string, settings: Settings): void {
  for (const name of SITE_FILES) {
    const path = join(confDirectory, name);
    const before = existsSync(path) ? decodeXml(readFileSync(path), path) : formatProperties([]);
    parseProperties(before, path);
    const own = before
      .replace(GENERATED, '')
      .replace(DECLARED_ENCODING, 'UTF-8')
      .replace(/<configuration\s*\/>/, '<configuration>\n</configuration>');
    const ownProperties = parseProperties(own, path);
    const first: string[] = [];
    const last: string[] = [];
    for (const [given, value] of Object.entries(settings)) {
      const key = currentKey(given);
      const rivals = ownProperties.filter((property) => currentKey(property.name) === key);
      if (rivals.some(({ isFinal }) => isFinal)) first.push(formatProperty(key, value, true));
      else if (rivals.length > 0 || usualFileOf(key) === name) last.push(formatProperty(key, value));
    }
    const after = own
      .replace(COMMENT_OR_OPENING_TAG, (text, tag?: string) => (tag ? tag + marked(first) : text))
      .replace(CLOSING_TAG, (tag) => marked(last) + tag);
    if (after !== before || !existsSync(path)) replaceText(path, after);
  }
}

/** A command that reads the file meanwhile sees the old text or the new. */
export function replaceText(path: string, text: string | Buffer, mode = 0o644): void {
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, text, { mode, flush: true });
  renameSync(draft, path);
}
