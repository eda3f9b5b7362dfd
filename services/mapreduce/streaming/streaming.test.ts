import { describe, expect, test } from 'vitest';
import { applyGenericOptions } from '../../cli/generic-options.ts';
import { Configuration } from '../../common/config/configuration.ts';
import { workspace } from '../formats/test-support/workspace.ts';
import { parseStreamingArguments } from './arguments.ts';
import streaming from './program.ts';

/** `files` lie in the tasks' directory, as shipped ones do. The output has one character for each byte. */
async function stream(input, flags, files = {}) {
  const space = workspace({ in: input, ...files });
  const line = ['-input', 'in', '-output', 'out', '-D', 'mapreduce.job.maps=1', ...flags];
  const { conf } = await applyGenericOptions(
    new Configuration(),
    parseStreamingArguments(line).genericOptions,
  );
  const counters = await space.run(streaming, 'in', 'out', Object.fromEntries(conf.entries()));
  const parts = space.parts('out', 'latin1');
  return { counters, parts, output: Object.values(parts).join('') };
}

const MANY_LINES = Array.from({ length: 100_000 }, (_, n) => `${String(n).padStart(6, '0')}\tvalue\n`).join(
  '',
);

test('bytes pass through unchanged, a CR ends a record, and an empty value leaves a tab', async () => {
  const { parts } = await stream(Buffer.from('\xd6\xd0\tv\xff\r\nb\ra\tx\ty', 'latin1'), [
    '-mapper',
    'cat',
    '-reducer',
    'cat',
  ]);
  expect(parts).toEqual({ 'part-00000': 'a\tx\ty\nb\t\n\xd6\xd0\tv\xff\n' });
});

test('with no commands it prints offsets and lines', async () => {
  expect((await stream('b\na\n', ['-reducer', 'org.apache.hadoop.mapred.lib.IdentityReducer'])).output).toBe(
    '0\tb\n2\ta\n',
  );
});

test('neither side waits for the other, when a script prints much before it reads', async () => {
  const flood = (stream) => `sh -c 'yes reporter:status:busy | head -n 20000 ${stream}; cat'`;
  const { output } = await stream(MANY_LINES, ['-mapper', flood('>&2'), '-reducer', flood('')]);
  expect(output === 'reporter:status:busy\t\n'.repeat(20_000) + MANY_LINES).toBe(true);
});

test('a script may open its streams by name', async () => {
  const script = `sh -c 'cat /dev/stdin > /dev/stdout && echo reporter:counter:g,n,1 > /dev/stderr'`;
  const { output, counters } = await stream('a\t1\n', [
    '-mapper',
    script,
    '-combiner',
    script,
    '-reducer',
    script,
  ]);
  expect([output, counters.g]).toEqual(['a\t1\n', { n: 3 }]);
});

test('a script may stop reading', async () => {
  const { output } = await stream(MANY_LINES, ['-mapper', 'cat', '-reducer', 'head -n 1']);
  expect(output).toBe('000000\tvalue\n');
});

test('a combiner runs on each spill, and a reducer with no input has no output', async () => {
  const flags = ['-mapper', 'cat', '-combiner', 'uniq', '-reducer', 'grep -c ^', '-numReduceTasks', '2'];
  const { parts } = await stream('a\na\nc\n', [...flags, '-D', 'stream.non.zero.exit.is.failure=false']);
  expect(parts).toEqual({ 'part-00000': '2\t\n', 'part-00001': '' });
});

test('a shipped script sees the settings and -cmdenv, and reports counters', async () => {
  const script = `#!/bin/sh
    echo "$my_key,$mapred_task_partition,$mapreduce_task_ismap,\${map_input_file##*/},$NOTE"
    printf 'reporter:counter:g,n,2\\r\\nreporter:counter:g,n,3' >&2`;
  const flags = ['-mapper', 'map.sh', '-reducer', 'NONE', '-D', 'my.key=1', '-cmdenv', 'NOTE=a b'];
  const { output, counters } = await stream('', flags, { 'map.sh': script });
  expect(output).toBe('1,0,true,in,a b\t\n');
  expect(counters.g).toEqual({ n: 5 });
});

test('key fields partition by one part of the key and sort by another', async () => {
  const { parts } = await stream('a.9.x\nb.1.y\na.10.z\nb.02.w\n', [
    ...['-mapper', 'cat', '-numReduceTasks', '2', '-partitioner', 'KeyFieldBasedPartitioner'],
    ...['-Dstream.map.output.field.separator=.', '-Dstream.num.map.output.key.fields=2'],
    ...['-Dmap.output.key.field.separator=.', '-Dnum.key.fields.for.partition=1'],
    ...[
      '-Dmapred.output.key.comparator.class=KeyFieldBasedComparator',
      '-Dmapred.text.key.comparator.options=-k2,2nr',
    ],
  ]);
  expect(parts).toEqual({ 'part-00000': 'b.02\tw\nb.1\ty\n', 'part-00001': 'a.10\tz\na.9\tx\n' });
});

test('aggregate folds each key with the function that it names', async () => {
  const values = {
    'LongValueSum:sum': ['9223372036854775807', '1'],
    'longvaluemin:min': ['10', '9'],
    'DoubleValueSum:double': ['1.5', '.5'],
    'StringValueMax:last': ['10', '9'],
    'UniqValueCount:unique': ['a', 'b', 'a'],
    'ValueHistogram:histogram': ['a', 'b\t2', 'b'],
  };
  const input = Object.entries(values).flatMap(([key, list]) => list.map((value) => `${key}\t${value}\n`));
  const { output } = await stream(input.join(''), ['-mapper', 'cat', '-reducer', 'aggregate']);
  expect(output.split('\n').sort().slice(1)).toEqual([
    'double\t2.0',
    'histogram\t2\t1\t3\t3\t2.0\t1.0',
    'last\t9',
    'min\t9',
    'sum\t9223372036854775808',
    'unique\t2',
  ]);
});

test.each([
  [
    'word\t1\n',
    ['-mapper', 'cat', '-reducer', 'aggregate'],
    '"word": it must start with one of LongValueSum',
  ],
  ['LongValueSum:a\t1.5\n', ['-mapper', 'cat', '-reducer', 'aggregate'], '"1.5" is not a whole number'],
  ['', ['-reducer', 'aggregate'], 'Add: -mapper cat'],
  ['', ['-io', 'typedbytes'], 'Bad value "typedbytes"'],
  ['', ['-inputformat', 'com.example.Mine'], 'Streaming has no input format com.example.Mine'],
  ['', ['-mapper', 'org.apache.hadoop.mapred.lib.InverseMapper'], 'cannot be the Java class'],
])('%j with %j is refused', async (input, flags, message) => {
  await expect(stream(input, flags)).rejects.toThrow(message);
});

describe('a failed script', () => {
  const complain = (text) => `#!/bin/sh\necho "${text}" >&2\nexit 1\n`;

  test.each(['mapper', 'combiner', 'reducer'])(
    'as the %s shows its exit code and its stderr',
    async (role) => {
      const flags = [
        `-${role}`,
        `sh -c 'echo the cause >&2; exit 3'`,
        ...(role === 'mapper' ? [] : ['-mapper', 'cat']),
      ];
      await expect(stream(MANY_LINES, flags)).rejects.toThrow(
        new RegExp(`^The ${role} .* failed with code 3\n {2}\\| the cause$`),
      );
    },
  );

  test.each([
    ['m.py', '#!/bin/sh\r\ncat\r\n', 'm.py has Windows line endings'],
    ['m.py', '#!/usr/bin/env sh\r\ncat\r\n', 'm.py has Windows line endings'],
    ['m.py', '\ufeff#!/bin/sh\nfor line in sys.stdin:\n', 'byte order mark'],
    ['m.py', 'for line in sys.stdin:\n  print(line)\n', 'm.py has no #! line'],
    ['m.py', '#!/usr/bin/python0\n', 'This worker has no /usr/bin/python0'],
    ['m.py', '#!/usr/bin/env python0\n', 'This worker has no python0'],
    ['python0 m.py', '', 'no program named python0'],
    ['m.py', complain("SyntaxError: Missing parentheses in call to 'print'"), 'written for Python 2'],
    ['m.py', complain("No such file or directory: 'stop.txt'"), 'Ship it with: -files stop.txt'],
    ['other.py', '', 'Ship it with: -files other.py'],
    ['sh other.sh', '', 'Ship it with: -files other.sh'],
    ['/home/nobody/m.py', '', 'Write m.py, not /home/nobody/m.py'],
    ['cut –f1', '', 'typographic dash'],
    ['cat | sort', '', 'does not run in a shell'],
  ])('%s holding %j gets a hint', async (command, script, hint) => {
    const failure = await stream('a\n', ['-mapper', command], { 'm.py': script }).catch((error) => error);
    expect(failure.message.split('\nHint: ')[1]).toContain(hint);
  });
});
