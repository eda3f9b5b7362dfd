import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { illegalArgument, systemCodeOf } from '../errors.ts';
import { escapeXml } from '../xml.ts';
import { Configuration } from './configuration.ts';

/** Later files win. */
export const SITE_FILES = ['core-site.xml', 'hdfs-site.xml', 'mapred-site.xml', 'yarn-site.xml'] as const;

const UTF_16_BY_MARK: Partial<Record<string, string>> = { fffe: 'UTF-16LE', feff: 'UTF-16BE' };

export interface Property {
  readonly name: string;
  readonly value: string;
  readonly isFinal: boolean;
}

interface ParsedDocument {
  readonly configuration?: { readonly property?: readonly Record<string, unknown>[] };
}

/** `source` names the text in error messages. */
export function parseProperties(xml: string, source: string): Property[] {
  const verdict = XMLValidator.validate(xml);
  if (verdict !== true) throw illegalArgument(`${source}:${verdict.err.line}: ${verdict.err.msg}`);
  const parser = new XMLParser({
    parseTagValue: false,
    trimValues: false,
    htmlEntities: true,
    isArray: (tag) => tag === 'property',
  });
  const { configuration } = parser.parse(xml) as ParsedDocument;
  if (configuration === undefined)
    throw illegalArgument(`${source}: the top element must be <configuration>`);
  return (configuration.property ?? []).flatMap(({ name, value, final }, index) => {
    if (typeof name !== 'string' || (value !== undefined && typeof value !== 'string')) {
      throw illegalArgument(`${source}: property ${index + 1} needs one <name> and at most one <value>`);
    }
    const isFinal = typeof final === 'string' && final.trim() === 'true';
    // As in Hadoop, an empty value leaves the default in force.
    return value ? [{ name: name.trim(), value, isFinal }] : [];
  });
}

export function formatProperty(key: string, value: string, isFinal = false): string {
  const final = isFinal ? '    <final>true</final>\n' : '';
  return `  <property>\n    <name>${escapeXml(key)}</name>\n    <value>${escapeXml(value)}</value>\n${final}  </property>\n`;
}

export function formatProperties(entries: Iterable<readonly [key: string, value: string]>): string {
  const properties = [...entries].map(([key, value]) => formatProperty(key, value));
  return `<?xml version="1.0" encoding="UTF-8"?>\n<configuration>\n${properties.join('')}</configuration>\n`;
}

/** XML names its own encoding, by a byte order mark or in its declaration. */
export function decodeXml(bytes: Buffer, source: string): string {
  const marked = UTF_16_BY_MARK[bytes.toString('hex', 0, 2)];
  const declared = /^<\?xml[^>]*encoding=["']([\w-]+)/.exec(bytes.toString('latin1'))?.[1];
  const encoding = marked ?? declared ?? 'UTF-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw illegalArgument(`${source} cannot be read as ${encoding}. Save it as UTF-8`, { cause });
  }
}

export async function loadSiteFile(conf: Configuration, path: string): Promise<void> {
  const xml = decodeXml(await readFile(path), path);
  for (const { name, value, isFinal } of parseProperties(xml, path)) conf.load(name, value, isFinal);
}

/** Any of the site files may be absent. */
export async function readConfigurationDirectory(directory: string): Promise<Configuration> {
  const conf = new Configuration();
  for (const name of SITE_FILES) {
    try {
      await loadSiteFile(conf, join(directory, name));
    } catch (error) {
      if (systemCodeOf(error) !== 'ENOENT') throw error;
    }
  }
  return conf;
}
