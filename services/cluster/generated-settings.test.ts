import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readConfigurationDirectory } from '../common/config/site-files.ts';
import { writeGeneratedSettings } from './generated-settings.ts';

function directoryWith(files) {
  const directory = mkdtempSync(join(tmpdir(), 'conf-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  return directory;
}

const site = (key, value) =>
  `\uFEFF<configuration>\r\n<!-- 注释 -->\r\n<property><name>${key}</name><value>${value}</value></property>\r\n</configuration>\r\n`;

test("overrides the user's value in whichever file it stands, under its old name too", async () => {
  const directory = directoryWith({ 'yarn-site.xml': site('fs.default.name', 'hdfs://cj.storm:9000') });
  writeGeneratedSettings(directory, { 'fs.defaultFS': 'hdfs://127.0.0.1:1' });
  expect((await readConfigurationDirectory(directory)).get('fs.defaultFS')).toBe('hdfs://127.0.0.1:1');
});

test('overrides a final value too, and can be undone', async () => {
  const own = `<!-- <configuration> -->\n<configuration><property><name>dfs.data.dir</name><value>/tmp/blocks</value><final>true</final></property></configuration>`;
  const directory = directoryWith({ 'hdfs-site.xml': own });
  writeGeneratedSettings(directory, { 'dfs.datanode.data.dir': '/data/dfs/data' });
  expect((await readConfigurationDirectory(directory)).get('dfs.data.dir')).toBe('/data/dfs/data');
  writeGeneratedSettings(directory, {});
  expect(readFileSync(join(directory, 'hdfs-site.xml'), 'utf8')).toBe(own);
});

test.for([
  ['GBK', (text) => Buffer.from(text.replace('中', '\xd6\xd0'), 'latin1')],
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])('keeps the text of a file in %s', async ([encoding, encode]) => {
  const property = '<property><name>own</name><value>中</value></property>';
  const text = `<?xml version="1.0" encoding="${encoding}"?><configuration>${property}</configuration>`;
  const directory = directoryWith({ 'core-site.xml': encode(text) });
  writeGeneratedSettings(directory, { added: '文' });
  expect((await readConfigurationDirectory(directory)).entries()).toEqual([
    ['own', '中'],
    ['added', '文'],
  ]);
});

test("replaces its own part, and leaves the user's text as it was", () => {
  const own = site('dfs.replication', 1);
  const directory = directoryWith({ 'hdfs-site.xml': own });
  writeGeneratedSettings(directory, { 'dfs.blocksize': '1m' });
  writeGeneratedSettings(directory, {});
  expect(readFileSync(join(directory, 'hdfs-site.xml'), 'utf8')).toBe(own.slice(1));
});

test('keeps a value as text', async () => {
  const value = '</configuration> <!-- END GENERATED --> $& <property>';
  const directory = directoryWith({ 'core-site.xml': '<configuration/>' });
  writeGeneratedSettings(directory, { note: 'first' });
  writeGeneratedSettings(directory, { note: value });
  expect((await readConfigurationDirectory(directory)).get('note')).toBe(value);
});

test('names the file and line of broken XML', () => {
  const directory = directoryWith({ 'core-site.xml': '<configuration>\n<property>\n</configuration>' });
  expect(() => writeGeneratedSettings(directory, {})).toThrow(/core-site.xml:3/);
});
