// Streaming's options name Java classes. These are their counterparts here.
import type { Configuration } from '../../common/config/configuration.ts';
import { unsupported } from '../../common/errors.ts';
import type { DataInput, SortKeyOrder } from '../../common/writables/index.ts';
import type { InputFormat } from '../api/input-format.ts';
import type { RawPartitioner } from '../api/keys.ts';
import type { OutputFormat } from '../api/output-format.ts';
import * as formats from '../formats/index.ts';
import { splitByLines } from '../formats/n-line-input.ts';
import type { Key } from './line-protocol.ts';
import * as settings from './settings.ts';

export interface StreamingInput {
  readonly format: InputFormat<Key, DataInput>;
  readonly keys: 'offsets' | 'text';
  /** Whether a script gets each key before its value, unless a setting says otherwise. */
  readonly sendsKeys: boolean;
}

/** Hadoop has most of these classes in two packages, and Streaming also takes the bare name. */
export function hadoopClassName(name: string): string {
  return name.replace(/^org\.apache\.hadoop\.(\w+\.)*/, '');
}

function choose<T>(what: string, name: string, choices: Record<string, () => T>): T {
  const bare = hadoopClassName(name);
  if (Object.hasOwn(choices, bare)) return choices[bare]();
  throw unsupported(`Streaming has no ${what} ${name}. It has ${Object.keys(choices).join(', ')}`);
}

export function inputOf(conf: Configuration): StreamingInput {
  const lines = formats.textBytesInput();
  const keyed = (format: StreamingInput['format']): StreamingInput => ({
    format,
    keys: 'text',
    sendsKeys: true,
  });
  return choose<StreamingInput>('input format', conf.get(settings.inputFormatClass), {
    TextInputFormat: () => ({ format: lines, keys: 'offsets', sendsKeys: false }),
    NLineInputFormat: () => ({ format: splitByLines(lines), keys: 'offsets', sendsKeys: true }),
    CombineTextInputFormat: () => ({
      format: formats.combineFileInput(lines),
      keys: 'offsets',
      sendsKeys: true,
    }),
    KeyValueTextInputFormat: () => keyed(formats.keyValueBytesInput()),
    SequenceFileInputFormat: () => keyed(formats.sequenceFileAsTextInput({ rawBytes: true })),
    SequenceFileAsTextInputFormat: () => keyed(formats.sequenceFileAsTextInput()),
  });
}

export function outputOf(conf: Configuration): OutputFormat {
  const format = choose<OutputFormat>('output format', conf.get(settings.outputFormatClass), {
    TextOutputFormat: formats.textOutput,
    SequenceFileOutputFormat: formats.sequenceFileOutput,
    NullOutputFormat: formats.nullOutput,
  });
  return conf.get(settings.writesLazily) ? formats.lazyOutput(format) : format;
}

export function partitionerOf(conf: Configuration): RawPartitioner | undefined {
  const fields = conf.get(settings.partitionFieldCount);
  const options = fields ? `-k1,${fields}` : conf.get(settings.partitionerOptions);
  return choose<RawPartitioner | undefined>('partitioner', conf.get(settings.partitionerClass), {
    HashPartitioner: () => undefined,
    KeyFieldBasedPartitioner: () =>
      formats.keyFieldPartitioner(options, conf.get(settings.keyFieldSeparator)),
  });
}

export function comparatorOf(conf: Configuration): SortKeyOrder | undefined {
  const name = conf.get(settings.comparatorClass);
  if (!name) return undefined;
  const options = conf.get(settings.comparatorOptions);
  const fields = (specs: string): SortKeyOrder =>
    formats.keyFieldComparator(specs, conf.get(settings.keyFieldSeparator));
  return choose('comparator', name, {
    // Hadoop leaves ties in any order, and groups by the whole key. Breaking ties by it keeps equal keys together.
    KeyFieldBasedComparator() {
      const [byOptions, byWholeKey] = [fields(options), fields('')];
      return {
        writeSortKey(key, out) {
          const start = key.position;
          byOptions.writeSortKey(key, out);
          key.position = start;
          byWholeKey.writeSortKey(key, out);
        },
      };
    },
  });
}
