// Jobs whose output Hadoop fixes byte for byte: no reducer here depends on the order of a key's values.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { codecNamed } from '../../../../services/common/codecs/index.ts';

const CODECS = ['deflate', 'gzip', 'snappy', 'lz4'];
const WORDS = [
  'a',
  'A',
  'ab',
  'abc',
  'b',
  'zz',
  'é',
  '中文',
  '😀',
  'ｚ',
  'x\u00a0y',
  'v\vt',
  '"q"',
  '-',
  '0',
  'w'.repeat(200),
];
const NUMBERS = [
  '0',
  '-0',
  '1',
  '07',
  '2',
  '9',
  '10',
  '11',
  '100',
  '-1',
  '-9',
  '-10',
  '99999999999999999999',
];
const DECIMALS = ['0.5', '0.50', '1.25', '-0.75', '-1.5', '10.0', '3', '.25'];
const GBK_WORD = Buffer.from('d6d0cec4', 'hex');

const SUM_BY_KEY = `awk -F\t 'NR > 1 && $1 "" != k { print k "\\t" n; n = 0 } { k = $1 ""; n += $2 } END { print k "\\t" n }'`;
const EACH_WORD = `awk '{ for (i = 1; i <= NF; i++) print $i "\\t1"; print "reporter:counter:test,Test words," NF > "/dev/stderr" }'`;

class Dice {
  constructor(seed) {
    this.rolls = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 20_000 });
  }
  below = (limit) => this.rolls.pop() % limit;
  oneIn = (odds) => this.below(odds) === 0;
  pick = (items) => items[this.below(items.length)];
  many = (least, most, make) => Array.from({ length: least + this.below(most - least + 1) }, make);
}

const define = (settings) => Object.entries(settings).flatMap(([key, value]) => ['-D', `${key}=${value}`]);

function textOf(dice, makeLine) {
  const endings = dice.pick([['\n'], ['\n'], ['\r\n'], ['\n', '\r\n', '\r']]);
  const pieces = dice.many(1, 120, () => [makeLine(), dice.pick(endings)]).flat(2);
  if (dice.oneIn(3)) pieces.pop();
  if (dice.oneIn(4)) pieces.unshift('\ufeff');
  return Buffer.concat(pieces.map((piece) => Buffer.from(piece)));
}

async function writeInput(dice, directory, makeLine, { single = false } = {}) {
  mkdirSync(directory);
  let total = 0;
  for (let index = single ? 0 : dice.below(3); index >= 0; index--) {
    const text = textOf(dice, makeLine);
    total += text.length;
    const codec = !single && dice.oneIn(3) ? codecNamed(dice.pick(CODECS)) : undefined;
    const { compress } = (await codec?.load()) ?? { compress: (bytes) => bytes };
    const cut = 1 + dice.below(text.length);
    const streams = [text.subarray(0, cut), text.subarray(cut)].filter((part) => part.length > 0);
    writeFileSync(
      join(directory, `${index}.txt${codec?.suffix ?? ''}`),
      Buffer.concat(streams.map(compress)),
    );
  }
  if (!single && dice.oneIn(3)) writeFileSync(join(directory, 'empty'), '');
  if (dice.oneIn(3)) writeFileSync(join(directory, '_hidden'), 'never read\n');
  return total;
}

function commonSettings(dice) {
  const codecClass = () => codecNamed(dice.pick(CODECS)).className;
  return {
    'mapreduce.job.maps': 1 + dice.below(4),
    'mapreduce.job.reduces': 1 + dice.below(4),
    'mapreduce.map.output.compress': dice.oneIn(2),
    'mapreduce.map.output.compress.codec': codecClass(),
    'mapreduce.output.fileoutputformat.compress': dice.oneIn(2),
    'mapreduce.output.fileoutputformat.compress.codec': codecClass(),
  };
}

const wordsBetween = (dice, gaps, words = WORDS) =>
  dice
    .many(0, 6, () => [dice.pick(words), dice.pick(gaps)])
    .flat()
    .slice(0, dice.oneIn(4) ? undefined : -1);

const KINDS = {
  async wordcount(dice, input) {
    const bytes = await writeInput(dice, input, () => wordsBetween(dice, [' ', ' ', '  ', '\t', '\f']));
    return {
      settings: { 'mapreduce.input.fileinputformat.split.maxsize': Math.ceil(bytes / (1 + dice.below(5))) },
    };
  },

  async 'a script as mapper, combiner and reducer'(dice, input) {
    await writeInput(dice, input, () => wordsBetween(dice, [' ', '\t'], [...WORDS, GBK_WORD]));
    const combiner = dice.oneIn(2) ? ['-combiner', SUM_BY_KEY] : [];
    const lazy = dice.oneIn(2) ? ['-lazyOutput'] : [];
    return {
      flags: ['-mapper', EACH_WORD, ...combiner, '-reducer', SUM_BY_KEY, '-cmdenv', 'LC_ALL=C', ...lazy],
    };
  },

  async 'key fields'(dice, input) {
    const separator = dice.pick([',', '\t', ':']);
    const fields = () => [
      dice.pick([...WORDS, GBK_WORD]),
      dice.pick(NUMBERS),
      dice.pick(DECIMALS),
      dice.pick(WORDS),
    ];
    await writeInput(dice, input, () =>
      fields()
        .flatMap((field) => [separator, field])
        .slice(1),
    );
    const keys = dice.many(1, 2, () =>
      dice.pick(['-k1,1', '-k1,1r', '-k2,2n', '-k2,2nr', '-k3n,3', '-k3,3nr', '-k2,3', '-k1.1,1.2']),
    );
    const settings = {
      'stream.map.output.field.separator': separator,
      'stream.num.map.output.key.fields': 3 + dice.below(3),
      'mapreduce.map.output.key.field.separator': separator,
      'mapreduce.partition.keypartitioner.options': dice.pick([
        '',
        '-k1,1',
        '-k1,2',
        '-k2',
        '-k3,3 -k1.1,1.1',
        '-k7,7 -k2,2',
      ]),
      'mapreduce.job.output.key.comparator.class':
        'org.apache.hadoop.mapreduce.lib.partition.KeyFieldBasedComparator',
      // The last key leaves no ties, whose order Hadoop does not fix.
      'mapreduce.partition.keycomparator.options': [...keys, dice.pick(['-k1', '-k1r'])].join(' '),
      'stream.reduce.input.field.separator': '|',
    };
    const partitioner = 'org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner';
    return { settings, flags: ['-mapper', 'cat', '-reducer', 'cut -d| -f1', '-partitioner', partitioner] };
  },

  async 'map only'(dice, input) {
    await writeInput(dice, input, () => wordsBetween(dice, ['\t', '::', ' '], [...WORDS, GBK_WORD]), {
      single: true,
    });
    const format = dice.pick(['TextInputFormat', 'KeyValueTextInputFormat', 'lib.NLineInputFormat']);
    const settings = {
      'mapreduce.input.lineinputformat.linespermap': 25 + dice.below(30),
      'mapreduce.input.keyvaluelinerecordreader.key.value.separator': dice.pick(['\t', ':']),
      'stream.map.input.field.separator': dice.pick(['\t', '=>']),
      'stream.map.output.field.separator': dice.pick(['\t', '::']),
      'stream.num.map.output.key.fields': 1 + dice.below(2),
      'mapreduce.output.textoutputformat.separator': dice.pick(['\t', ';']),
    };
    const mapper = dice.pick([
      'cat',
      `sh -c 'echo $mapred_task_partition $map_input_start $mapreduce_task_ismap; cat'`,
    ]);
    return {
      settings,
      flags: ['-inputformat', `org.apache.hadoop.mapred.${format}`, '-mapper', mapper, '-reducer', 'NONE'],
    };
  },

  async aggregate(dice, input) {
    const whole = NUMBERS.slice(0, -1);
    const valuesByFunction = Object.entries({
      LongValueSum: whole,
      LongValueMax: whole,
      LongValueMin: whole,
      DoubleValueSum: DECIMALS,
      StringValueMax: WORDS.slice(0, 8),
      StringValueMin: WORDS.slice(0, 8),
      UniqValueCount: WORDS,
      ValueHistogram: ['a', 'b', 'c\t3', '中文\t2'],
    });
    await writeInput(dice, input, () => {
      const [name, values] = dice.pick(valuesByFunction);
      return `${name}:${dice.pick(WORDS.slice(5, 9))}\t${dice.pick(values)}`;
    });
    return { flags: ['-mapper', 'cat', '-reducer', 'aggregate'] };
  },
};

export const kindOf = (seed) => Object.keys(KINDS)[seed % Object.keys(KINDS).length];

/** Writes a seed's input, and gives its program and the arguments, which both sides take as they are. */
export async function randomJob(seed, input) {
  const dice = new Dice(seed);
  const { settings = {}, flags } = await KINDS[kindOf(seed)](dice, input);
  const options = define({ ...commonSettings(dice), ...settings });
  return flags
    ? {
        program: 'streaming',
        argsFor: (output) => [...options, '-input', input, '-output', output, ...flags],
      }
    : { program: 'wordcount', argsFor: (output) => [...options, input, output] };
}
