import { TextDecoder } from 'node:util';
import type { Configuration } from '../../common/config/configuration.ts';
import { choiceSetting, type Setting } from '../../common/config/setting.ts';
import { illegalArgument } from '../../common/errors.ts';
import { DataInput } from '../../common/writables/index.ts';
import type { FileSplit, InputFormat } from '../api/input-format.ts';
import { fileSplits } from './file-input.ts';
import { readLineBlocks, type LineBlock } from './line-blocks.ts';
import { forEachLine, LineFinder } from './lines.ts';

const inputEncoding: Setting<string> = {
  key: 'mapreduce.input.encoding',
  fallback: 'utf-8',
  parse(label) {
    const { encoding } = new TextDecoder(label);
    if (/^(utf-16|iso-2022)/.test(encoding)) {
      throw new Error('its lines cannot be cut apart byte by byte; convert the file to UTF-8, as with iconv');
    }
    return encoding;
  },
};

const onBadBytes = choiceSetting('mapreduce.input.encoding.errors', ['fail', 'replace'], 'fail');

/** Lines as strings, keyed by their offsets in bytes. */
export function textInput(): InputFormat<number, string, FileSplit> {
  return {
    splits(context) {
      // A bad setting is refused here, before any task starts.
      decoderFor(context.conf);
      return fileSplits(context);
    },
    async *read(split, context) {
      const decoder = decoderFor(context.conf);
      for await (const block of readLineBlocks(split, context)) {
        const text = decodeBlock(decoder, block, split.path);
        yield { progress: block.progress, forEach: (visit) => visitLines(block, text, visit) };
      }
    },
  };
}

/** Lines with their bytes left as they are. A line is valid only until the next. */
export function textBytesInput(): InputFormat<number, DataInput, FileSplit> {
  return {
    splits: (context) => fileSplits(context),
    async *read(split, context) {
      const line = new DataInput();
      for await (const block of readLineBlocks(split, context)) {
        const { bytes, progress } = block;
        yield {
          progress,
          forEach: (visit) =>
            forEachLine(bytes, (start, end) => visit(keyAt(block, start), line.reset(bytes, start, end))),
        };
      }
    },
  };
}

function keyAt(block: LineBlock, start: number): number {
  return start === 0 ? block.firstKey : block.offset + start;
}

function decoderFor(conf: Configuration): TextDecoder {
  return new TextDecoder(conf.get(inputEncoding), {
    fatal: conf.get(onBadBytes) === 'fail',
    ignoreBOM: true,
  });
}

function visitLines(block: LineBlock, text: string, visit: (offset: number, line: string) => void): void {
  const inText = new LineFinder(text);
  const inBytes = text.length === block.bytes.length ? inText : new LineFinder(block.bytes);
  while (inText.next()) {
    if (inBytes !== inText) inBytes.next();
    visit(keyAt(block, inBytes.start), text.slice(inText.start, inText.end));
  }
}

function decodeBlock(decoder: TextDecoder, block: LineBlock, path: string): string {
  try {
    return decoder.decode(block.bytes);
  } catch {
    const { encoding } = decoder;
    throw illegalArgument(
      `${path} is not ${encoding.toUpperCase()} at byte ${block.offset + firstBadByte(block.bytes, encoding)}. ` +
        `Name its encoding, as in -D ${inputEncoding.key}=gbk, or accept replacement characters with -D ${onBadBytes.key}=replace`,
    );
  }
}

/** Where the first character that cannot be decoded starts. */
function firstBadByte(bytes: Buffer, encoding: string): number {
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  let start = 0;
  try {
    for (let at = 0; at < bytes.length; at++) {
      if (decoder.decode(bytes.subarray(at, at + 1), { stream: true }) !== '') start = at + 1;
    }
    return start;
  } catch {
    return start;
  }
}
