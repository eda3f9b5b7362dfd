import { expect, test } from 'vitest';
import { Configuration } from '../common/config/configuration.ts';
import { applyGenericOptions } from './generic-options.ts';

const apply = (...line) => applyGenericOptions(new Configuration(), line);

test('options are taken up to the first other argument, and -D has the last word', async () => {
  const { conf, args } = await apply(
    '-Da=1=2',
    '-D',
    'fs.default.name=hdfs://b',
    '-fs',
    'hdfs://a',
    '-files',
    'x,y',
    'in',
    '-D',
    'z=1',
  );
  expect(Object.fromEntries(conf.entries())).toEqual({
    a: '1=2',
    'fs.defaultFS': 'hdfs://b',
    tmpfiles: 'x,y',
  });
  expect(args).toEqual(['in', '-D', 'z=1']);
});

test('an incomplete option is explained', async () => {
  await expect(apply('-D', 'novalue')).rejects.toThrow('-D needs key=value');
  await expect(apply('-fs')).rejects.toThrow('-fs needs a value');
});
