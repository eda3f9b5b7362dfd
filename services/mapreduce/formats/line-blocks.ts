import { codecForPath, decompressed } from '../../common/codecs/index.ts';
import { sizeSetting } from '../../common/config/setting.ts';
import { illegalArgument, unsupported } from '../../common/errors.ts';
import type { TaskContext } from '../api/context.ts';
import type { FileSplit } from '../api/input-format.ts';
import { openInput } from './file-input.ts';
import { LineCutter, LineFinder } from './lines.ts';
import { wholeLines } from './whole-lines.ts';

export const maxLineBytes = sizeSetting('mapreduce.input.linerecordreader.line.maxlength', '64m');

const BYTE_ORDER_MARK = Buffer.from('\ufeff');
const UTF_16_MARKS = ['fffe', 'feff'];
const RECORD_DELIMITER_KEY = 'textinputformat.record.delimiter';
const FIRST_LOOKAHEAD_BYTES = 16 * 1024;

export interface LineBlock {
  /** Whole lines, with their terminators. */
  readonly bytes: Buffer;
  /** Where `bytes` start in the file, or in its content if it is compressed. */
  readonly offset: number;
  /** The key of the first line: `offset`, except that a file's first line has key 0 even after a BOM. */
  readonly firstKey: number;
  readonly progress: number;
}

/**
 * The lines that belong to a split: those that start after its first byte and not after the byte that
 * follows it. So neighbours agree without talking, and the first split also has the file's first line.
 */
export async function* readLineBlocks(split: FileSplit, context: TaskContext): AsyncGenerator<LineBlock> {
  if (context.conf.has(RECORD_DELIMITER_KEY)) {
    throw unsupported(`${RECORD_DELIMITER_KEY} is not supported: a record of text input is one line`);
  }
  const lastLineStart = codecForPath(split.path) ? Infinity : split.start + split.length;
  const read = { bytes: 0 };
  const cutter = new LineCutter(
    context.conf.get(maxLineBytes),
    (offset) => `The line at byte ${split.start + offset} of ${split.path}`,
  );
  let blockStart = split.start;
  for await (const block of wholeLines(decompressed(split.path, chunksFrom(split, context, read)), cutter)) {
    const from = blockStart === split.start ? firstLineStart(block, split) : 0;
    const to = endOfLineAt(block, lastLineStart - blockStart);
    if (from < to) {
      const offset = blockStart + from;
      const progress = Math.min(1, read.bytes / split.length);
      yield { bytes: block.subarray(from, to), offset, firstKey: blockStart && offset, progress };
    }
    blockStart += block.length;
    if (blockStart > lastLineStart) return;
  }
}

function firstLineStart(block: Buffer, split: FileSplit): number {
  if (split.start > 0) return endOfLineAt(block, 0);
  if (UTF_16_MARKS.includes(block.toString('hex', 0, 2))) {
    throw illegalArgument(
      `${split.path} is UTF-16, whose lines cannot be cut apart. Save it as UTF-8, or convert it: iconv -f UTF-16 -t UTF-8`,
    );
  }
  return block.subarray(0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
}

function endOfLineAt(block: Buffer, position: number): number {
  if (position >= block.length) return block.length;
  const lines = new LineFinder(block);
  while (lines.following <= position) lines.next();
  return lines.following;
}

/** Reads on past the split in growing steps, since its last line seldom needs much of the next block. */
async function* chunksFrom(
  split: FileSplit,
  context: TaskContext,
  read: { bytes: number },
): AsyncGenerator<Buffer> {
  for (let lookahead = FIRST_LOOKAHEAD_BYTES; ; lookahead *= 8) {
    const wanted = split.length + lookahead;
    const range = { offset: split.start + read.bytes, length: wanted - read.bytes };
    for await (const chunk of await openInput(context, split.path, range)) {
      read.bytes += chunk.length;
      yield chunk;
    }
    if (read.bytes < wanted) return;
  }
}
