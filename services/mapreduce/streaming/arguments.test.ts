import { expect, test } from 'vitest';
import { applyGenericOptions } from '../../cli/generic-options.ts';
import { Configuration } from '../../common/config/configuration.ts';
import { parseStreamingArguments } from './arguments.ts';
import { splitCommand } from './command-line.ts';
import { addedEnvironment, commands } from './settings.ts';

const PATHS = ['-input', 'in', '-output', 'out'];

async function configurationFor(...args) {
  const { genericOptions } = parseStreamingArguments([...PATHS, ...args]);
  return (await applyGenericOptions(new Configuration(), genericOptions)).conf;
}

test('gathers inputs and files, and takes generic options anywhere', async () => {
  expect(parseStreamingArguments(['-input', 'a', 'b', '-output', 'o', '--input', 'c']).inputs).toEqual([
    'a',
    'b',
    'c',
  ]);
  const conf = await configurationFor(
    '-file',
    'a',
    'b',
    '-Dx=1',
    '-files',
    'c',
    '-jobconf',
    'y=a=b',
    '-file',
    'd',
  );
  expect(['tmpfiles', 'x', 'y'].map((key) => conf.get(key))).toEqual(['c,a,b,d', '1', 'a=b']);
});

test('a command and a variable reach the task as they were typed', async () => {
  const command = `sh -c 'echo \${user.name} 1+1 100% 中'`;
  const conf = await configurationFor('-mapper', command, '-cmdenv', 'A=b c', '-cmdenv', 'D=');
  expect(conf.get(commands.mapper)).toBe(command);
  expect(conf.get(addedEnvironment)).toEqual(['A=b c', 'D=']);
});

test('-numReduceTasks wins over -D, and NONE over both', async () => {
  const reduces = async (...args) => (await configurationFor(...args)).get('mapreduce.job.reduces');
  expect(await reduces('-numReduceTasks', '3', '-D', 'mapred.reduce.tasks=2')).toBe('3');
  expect(await reduces('-reducer', 'NONE', '-numReduceTasks', '3')).toBe('0');
});

test.each([
  [['-input', 'in'], 'Required argument: -output'],
  [[...PATHS, '–mapper', 'cat'], 'typographic dash. Type a hyphen: -mapper'],
  [['-input', 'in', '–output', 'out'], 'typographic dash'],
  [[...PATHS, '-maper', 'cat'], 'Did you mean "-mapper"?'],
  [
    [...PATHS, '-mapper', 'python3', 'map.py'],
    'Unexpected "map.py" after -mapper. A value with spaces needs quotes',
  ],
  [[...PATHS, '-mapper', '-reducer', 'cat'], '-mapper needs a value'],
  [[...PATHS, '-mapper', 'cat', '-mapper', 'wc'], '-mapper is given twice'],
  [[...PATHS, '-cmdenv', 'A'], '-cmdenv needs NAME=VALUE'],
  [[...PATHS, '-inputreader', 'StreamXmlRecordReader'], 'not supported'],
])('%j is refused', (args, message) => {
  expect(() => parseStreamingArguments(args)).toThrow(message);
});

test('a command is split at spaces and quotes, with no escapes', () => {
  expect(splitCommand(`awk  -F\t '{ print "a b" }' "it's" x'y'z '' a\\ b`)).toEqual([
    'awk',
    '-F\t',
    '{ print "a b" }',
    "it's",
    'x',
    'y',
    'z',
    'a\\',
    'b',
  ]);
});
