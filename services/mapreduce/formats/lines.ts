import { illegalArgument } from '../../common/errors.ts';

const LF = 10;
const CR = 13;

/** Small enough that a block, its string and its lines stay in the processor's cache. */
const BLOCK_BYTES = 64 * 1024;

/** Up to here a loop finds a line's end sooner than a native call does. */
const SHORT_LINE_BYTES = 32;

/** Walks the lines of a string or of bytes. A line ends at LF, CRLF, a lone CR, or the end. */
export class LineFinder {
  start = 0;
  /** Before the terminator. */
  end = 0;
  /** After the terminator. */
  following = 0;
  private nextLf = -1;
  private nextCr = -1;

  constructor(private readonly source: string | Buffer) {}

  next(): boolean {
    const start = this.following;
    const { length } = this.source;
    if (start >= length) return false;
    if (this.nextLf < start) this.nextLf = this.find(LF, '\n', start);
    if (this.nextCr < start) this.nextCr = this.find(CR, '\r', start);
    this.start = start;
    this.end = Math.min(this.nextLf, this.nextCr);
    this.following = Math.min(length, this.end + (this.nextLf === this.end + 1 ? 2 : 1));
    return true;
  }

  private find(byte: number, character: string, from: number): number {
    const { source } = this;
    const at = typeof source === 'string' ? source.indexOf(character, from) : indexOfByte(source, byte, from);
    return at < 0 ? source.length : at;
  }
}

function indexOfByte(bytes: Buffer, byte: number, from: number): number {
  const end = Math.min(from + SHORT_LINE_BYTES, bytes.length);
  for (let at = from; at < end; at++) if (bytes[at] === byte) return at;
  return bytes.indexOf(byte, end);
}

export function forEachLine(bytes: Buffer, visit: (start: number, end: number) => void): void {
  for (const lines = new LineFinder(bytes); lines.next();) visit(lines.start, lines.end);
}

/** Regroups a stream's chunks into blocks of whole lines, with their terminators. */
export class LineCutter {
  private unfinished: Buffer[] = [];
  private unfinishedBytes = 0;
  private cutBytes = 0;

  /** `describeLine` names, for an error, the line that starts after so many bytes of the stream. */
  constructor(
    private readonly maxLineBytes: number,
    private readonly describeLine: (offset: number) => string = (offset) => `The line at byte ${offset}`,
  ) {}

  *push(chunk: Buffer): Generator<Buffer> {
    for (let start = 0; start < chunk.length;) {
      const piece = chunk.subarray(start, start + BLOCK_BYTES);
      // A CR at the very end may be half of a CRLF.
      let whole = piece.length - (piece[piece.length - 1] === CR ? 1 : 0);
      while (whole > 0 && piece[whole - 1] !== LF && piece[whole - 1] !== CR) whole--;
      if (whole > 0 || this.unfinished.at(-1)?.at(-1) === CR) yield this.cut(piece.subarray(0, whole));
      else this.hold(piece);
      if (whole > 0 || this.unfinished.length > 0) start += whole || piece.length;
    }
  }

  *end(): Generator<Buffer> {
    if (this.unfinishedBytes > 0) yield this.cut(Buffer.alloc(0));
  }

  private hold(piece: Buffer): void {
    this.unfinished.push(piece);
    this.unfinishedBytes += piece.length;
    if (this.unfinishedBytes > this.maxLineBytes + 1) this.refuse(0);
  }

  private cut(ending: Buffer): Buffer {
    const block = this.unfinishedBytes > 0 ? Buffer.concat([...this.unfinished, ending]) : ending;
    if (block.length > this.maxLineBytes) {
      forEachLine(block, (start, end) => {
        if (end - start > this.maxLineBytes) this.refuse(start);
      });
    }
    this.unfinished = [];
    this.unfinishedBytes = 0;
    this.cutBytes += block.length;
    return block;
  }

  private refuse(start: number): never {
    throw illegalArgument(
      `${this.describeLine(this.cutBytes + start)} is longer than the ${this.maxLineBytes} bytes of mapreduce.input.linerecordreader.line.maxlength`,
    );
  }
}
