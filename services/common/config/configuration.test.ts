import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Configuration } from './configuration.ts';
import { defaultFileSystem, umask } from './core-settings.ts';
import {
  booleanSetting,
  durationSetting,
  listSetting,
  numberSetting,
  sizeSetting,
  textSetting,
} from './setting.ts';
import { formatProperties, parseProperties, readConfigurationDirectory } from './site-files.ts';

const property = (name, value, more = '') =>
  `<property><name>${name}</name><value>${value}</value>${more}</property>`;

async function read(files) {
  const directory = await mkdtemp(join(tmpdir(), 'conf-'));
  for (const [name, text] of Object.entries(files)) await writeFile(join(directory, name), text);
  return readConfigurationDirectory(directory);
}

test.each([
  [sizeSetting('k'), ' 8M ', 8 * 1024 * 1024],
  [numberSetting('k'), '0.999f', 0.999],
  [booleanSetting('k'), 'TRUE', true],
  [listSetting('k'), 'a, b,,c\n', ['a', 'b', 'c']],
  [durationSetting('k', 0, 's'), '3', 3000],
  [durationSetting('k', 0, 's'), '250ms', 250],
])('values are read as Hadoop writes them: %#', (setting, text, value) => {
  expect(new Configuration({ k: text }).get(setting)).toEqual(value);
});

test('a bad value names its key and what was expected', () => {
  expect(() => new Configuration({ 'dfs.block.size': '8 MB' }).get(sizeSetting('dfs.blocksize'))).toThrow(
    'Bad value "8 MB" for dfs.blocksize: expected a size, such as 64m',
  );
});

test('variables expand, also in defaults and under old names, and a loop is refused', () => {
  const conf = new Configuration({
    'fs.default.name': 'hdfs://${master}:9000',
    master: 'cj',
    loop: '${loop}',
  });
  expect(conf.get(defaultFileSystem)).toBe('hdfs://cj:9000');
  expect(conf.get(textSetting('home', '${fs.default.name}/${unset}'))).toBe('hdfs://cj:9000/${unset}');
  expect(() => conf.get('loop')).toThrow('is there a loop?');
});

test('later files win, except over a final key', async () => {
  const conf = await read({
    'core-site.xml': `<configuration>${property('a', 1)}${property('b', 1, '<final>true</final>')}</configuration>`,
    'hdfs-site.xml': `<configuration>${property('a', 2)}${property('b', 2)}</configuration>`,
  });
  expect([conf.get('a'), conf.get('b')]).toEqual(['2', '1']);
});

test('a file saved with a BOM, CRLF and Chinese comments reads the same', async () => {
  const xml = `\uFEFF<?xml version="1.0"?>\r\n<configuration>\r\n<!-- 权限 -->\r\n${property(` ${umask.key} `, '027')}\r\n</configuration>`;
  expect((await read({ 'core-site.xml': xml })).get(umask)).toBe(0o27);
});

test('broken XML gets its file and line', async () => {
  await expect(read({ 'hdfs-site.xml': '<configuration>\n<property>\n</configuration>' })).rejects.toThrow(
    /hdfs-site\.xml:3: /,
  );
});

test('any text survives being written and read', () => {
  const value = ' <a> & "b" &amp; \t\r\n大象 ';
  expect(parseProperties(formatProperties([['k', value]]), 'test')).toEqual([
    { name: 'k', value, isFinal: false },
  ]);
});

test('a file is read in the encoding that it names, and refused if it is in another', async () => {
  const body = (value) => `<configuration>${property('k', value)}</configuration>`;
  const valueIn = async (bytes) => (await read({ 'core-site.xml': bytes })).get('k');
  const gbk = body('\xd6\xd0');
  expect(await valueIn(Buffer.from(`\ufeff${body('中')}`, 'utf16le'))).toBe('中');
  expect(await valueIn(Buffer.from(`<?xml version="1.0" encoding="GBK"?>${gbk}`, 'latin1'))).toBe('中');
  await expect(valueIn(Buffer.from(gbk, 'latin1'))).rejects.toThrow('core-site.xml cannot be read as UTF-8');
});
