import { ioError } from '../../../common/errors.ts';
import {
  Bytes,
  DataInput,
  DataOutput,
  writableNamed,
  type RawWritable,
} from '../../../common/writables/index.ts';
import type { FileSplit, InputFormat } from '../../api/input-format.ts';
import type { RecordTypes } from '../../api/output-format.ts';
import { fileSplits, openInput } from '../file-input.ts';
import { ByteWindow } from './byte-window.ts';
import { SequenceFileReader, syncMarker } from './reader.ts';

type Decode<T> = (input: DataInput) => T;

/** A run of records belongs to the split that holds its sync marker, or for the first run the header's end. */
function sequenceFiles<K, V>(
  decodersFor: (file: SequenceFileReader) => [key: Decode<K>, value: Decode<V>],
): InputFormat<K, V, FileSplit> {
  return {
    splits: (context) => fileSplits(context),
    async *read({ path, start, length }, context) {
      const end = start + length;
      let window = new ByteWindow(await openInput(context, path));
      try {
        const reader = await SequenceFileReader.open(path, window);
        const [readKey, readValue] = decodersFor(reader);
        if (window.offset >= end) return;
        if (start > window.offset) {
          await window.close();
          window = new ByteWindow(await openInput(context, path, { offset: start }), start);
          if (!(await window.seekTo(syncMarker(reader.header), end))) return;
        }
        for await (const batch of reader.batches(window, end)) {
          yield {
            progress: Math.min(1, (window.offset - start) / length),
            forEach: (visit) => batch((key, value) => visit(readKey(key), readValue(value))),
          };
        }
      } finally {
        await window.close();
      }
    },
  };
}

/** The records of SequenceFiles in any compression mode, which must hold these types. */
export function sequenceFileInput<K, V>(types: RecordTypes<K, V>): InputFormat<K, V, FileSplit> {
  return sequenceFiles(({ path, header }) => {
    const held = `${header.keyClass} and ${header.valueClass}`;
    const wanted = `${types.key.className} and ${types.value.className}`;
    if (held !== wanted) throw ioError(`${path} holds ${held}, but the job reads ${wanted}`);
    return [types.key.read, types.value.read];
  });
}

function printerOf(type: RawWritable): Decode<DataInput> {
  const printed = new DataOutput();
  const text = new DataInput();
  return (input) => {
    printed.length = 0;
    type.writeText(input, printed);
    return text.point(printed, 0, printed.length);
  };
}

function contentOfBytes(input: DataInput): DataInput {
  input.readInt();
  return input;
}

/**
 * The records of SequenceFiles of any standard types, as the bytes that Java would print, which are reused.
 * A BytesWritable prints in hexadecimal, unless `rawBytes` is set.
 */
export function sequenceFileAsTextInput({ rawBytes = false } = {}): InputFormat<
  DataInput,
  DataInput,
  FileSplit
> {
  const decoderOf = (className: string): Decode<DataInput> =>
    rawBytes && className === Bytes.className ? contentOfBytes : printerOf(writableNamed(className));
  return sequenceFiles(({ header }) => [decoderOf(header.keyClass), decoderOf(header.valueClass)]);
}
