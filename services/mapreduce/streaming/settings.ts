import { unescape } from 'node:querystring';
import {
  booleanSetting,
  choiceSetting,
  integerSetting,
  textSetting,
  verbatimSetting,
  type Setting,
} from '../../common/config/setting.ts';

export type Role = 'mapper' | 'combiner' | 'reducer';

/** Commands are stored URL-encoded, as in Hadoop, so that a `${variable}` in one is left for the script. */
const decode = (text: string): string => unescape(text.replaceAll('+', ' '));

function commandSetting(key: string): Setting<string | undefined> {
  return { key, fallback: undefined, parse: decode };
}

function separatorSetting(key: string): Setting<string> {
  const parse = (text: string): string => {
    if (text === '') throw new Error('expected at least one character');
    return text;
  };
  return { key, fallback: '\t', parse };
}

export const commands: Record<Role, Setting<string | undefined>> = {
  mapper: commandSetting('stream.map.streamprocessor'),
  combiner: commandSetting('stream.combine.streamprocessor'),
  reducer: commandSetting('stream.reduce.streamprocessor'),
};

/** `NAME=value` items, each URL-encoded, between spaces. */
export const addedEnvironment: Setting<string[]> = {
  key: 'stream.addenvironment',
  fallback: '',
  parse: (text) => (text.match(/\S+/g) ?? []).map(decode),
};

export interface LineSettings {
  readonly inputSeparator: Setting<string>;
  readonly outputSeparator: Setting<string>;
  readonly outputKeyFields: Setting<number>;
  readonly inputEncoding: Setting<'text'>;
  readonly outputEncoding: Setting<'text'>;
}

function lineSettingsOf(phase: string): LineSettings {
  return {
    inputSeparator: separatorSetting(`stream.${phase}.input.field.separator`),
    outputSeparator: separatorSetting(`stream.${phase}.output.field.separator`),
    outputKeyFields: integerSetting(`stream.num.${phase}.output.key.fields`, 1),
    inputEncoding: choiceSetting(`stream.${phase}.input`, ['text'], 'text'),
    outputEncoding: choiceSetting(`stream.${phase}.output`, ['text'], 'text'),
  };
}

export const mapLines = lineSettingsOf('map');
/** The combiner's too. */
export const reduceLines = lineSettingsOf('reduce');

export const ignoresMapKey = booleanSetting('stream.map.input.ignoreKey');
export const failsOnNonZeroExit = booleanSetting('stream.non.zero.exit.is.failure', true);
export const reporterPrefix = verbatimSetting('stream.stderr.reporter.prefix', 'reporter:');
/** Linux starts no program that has a variable of over 128 KiB. */
export const maxVariableLength = integerSetting('stream.jobconf.truncate.limit', 30_000);

export const inputFormatClass = textSetting('mapred.input.format.class', 'TextInputFormat');
export const outputFormatClass = textSetting('mapred.output.format.class', 'TextOutputFormat');
export const writesLazily = booleanSetting('tusker.streaming.lazy-output', false);
export const partitionerClass = textSetting('mapred.partitioner.class', 'HashPartitioner');
export const comparatorClass = textSetting('mapreduce.job.output.key.comparator.class');

export const keyFieldSeparator = separatorSetting('mapreduce.map.output.key.field.separator');
export const partitionerOptions = textSetting('mapreduce.partition.keypartitioner.options', '');
export const partitionFieldCount = integerSetting('num.key.fields.for.partition');
export const comparatorOptions = textSetting('mapreduce.partition.keycomparator.options', '');
