import { codecForPath } from '../../common/codecs/index.ts';
import type { Configuration } from '../../common/config/configuration.ts';
import { illegalArgument } from '../../common/errors.ts';
import type { FileSplit, InputFormat } from '../api/input-format.ts';
import { listInputFiles, type InputFile } from './file-input.ts';
import { linesPerMap } from './format-settings.ts';
import { maxLineBytes } from './line-blocks.ts';
import { LineCutter, forEachLine } from './lines.ts';
import { wholeLines } from './whole-lines.ts';
import { textInput } from './text-input.ts';

const MAX_SPLITS_PER_FILE = 100_000;

async function splitFile(
  { uri, fs, status }: InputFile,
  lines: number,
  conf: Configuration,
): Promise<FileSplit[]> {
  if (codecForPath(uri)) throw illegalArgument(`${uri} is compressed, so it cannot be split by lines`);
  const cutter = new LineCutter(conf.get(maxLineBytes), (at) => `The line at byte ${at} of ${uri}`);
  const starts: number[] = [];
  let count = 0;
  let offset = 0;
  for await (const block of wholeLines(await fs.open(status.path), cutter)) {
    forEachLine(block, (lineStart) => {
      // A split that is not the first drops a line, so it starts on the last byte of the line before its own.
      const start = Math.max(0, offset + lineStart - 1);
      // No split can end after an empty first line: two would start at 0, and both would read it.
      if (count++ % lines === 0 && start !== starts.at(-1)) starts.push(start);
    });
    offset += block.length;
    if (starts.length > MAX_SPLITS_PER_FILE) {
      throw illegalArgument(`${uri} would need over ${MAX_SPLITS_PER_FILE} maps: raise ${linesPerMap.key}`);
    }
  }
  return starts.map((start, index) => ({
    path: uri,
    start,
    length: (starts[index + 1] ?? status.length) - start,
    hosts: [],
    reason: 'lineCount',
  }));
}

/** Splits the input of a format that reads lines, so that each map gets the same number of them. */
export function splitByLines<K, V>(
  format: InputFormat<K, V, FileSplit>,
  lines?: number,
): InputFormat<K, V, FileSplit> {
  return {
    read: (split, context) => format.read(split, context),
    async splits(context) {
      const count = lines ?? context.conf.get(linesPerMap);
      if (!Number.isInteger(count) || count < 1) throw illegalArgument(`A map cannot take ${count} lines`);
      const splitsOfFiles: FileSplit[][] = [];
      for (const file of await listInputFiles(context))
        splitsOfFiles.push(await splitFile(file, count, context.conf));
      return splitsOfFiles.flat();
    },
  };
}

/** Lines keyed by their offsets, with `lines` of them for each map. */
export function nLineInput(lines?: number): InputFormat<number, string, FileSplit> {
  return splitByLines(textInput(), lines);
}
