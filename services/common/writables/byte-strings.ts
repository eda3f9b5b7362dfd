import { isUtf8 } from 'node:buffer';
import { illegalArgument } from '../errors.ts';
import { DataInput, vintSize } from './data-input.ts';
import type { DataOutput } from './data-output.ts';
import { refuse, type RawWritable, type Writable } from './writable.ts';

/** Up to this many characters, a loop encodes faster than a native call does. */
const SHORT_TEXT = 32;
const SHORT_ASCII = 12;
const MAX_VINT_BYTES = 5;
const LONE_SURROGATE = /\p{Surrogate}/u;

/** `WritableComparator.hashBytes`: it starts at 1, and takes bytes as signed. */
export function hashBytes(bytes: Uint8Array, start: number, end: number, seed = 1): number {
  let hash = seed;
  for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + ((bytes[at] << 24) >> 24)) | 0;
  return hash;
}

function hashNext(input: DataInput, length: number): number {
  return hashBytes(input.bytes, input.skip(length), input.position);
}

/** Ends with two zeros, and follows a zero of its own with 0xff, so that a shorter string sorts first. */
function writeEscaped(input: DataInput, length: number, out: DataOutput): void {
  out.reserve(2 * length + 2);
  const from = input.bytes;
  const to = out.bytes;
  let written = out.length;
  for (let at = input.skip(length), end = at + length; at < end; at++) {
    if ((to[written++] = from[at]) === 0) to[written++] = 0xff;
  }
  to[written] = to[written + 1] = 0;
  out.length = written + 2;
}

/** Gives up, with false, at a surrogate. */
function writeShortText(out: DataOutput, text: string): boolean {
  out.reserve(3 * SHORT_TEXT + 1);
  const { bytes, length: start } = out;
  let at = start + 1;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit < 0x80) {
      bytes[at++] = unit;
      continue;
    }
    if (unit < 0x800) {
      bytes[at++] = 0xc0 | (unit >> 6);
    } else {
      if (unit >= 0xd800 && unit < 0xe000) return false;
      bytes[at++] = 0xe0 | (unit >> 12);
      bytes[at++] = 0x80 | ((unit >> 6) & 0x3f);
    }
    bytes[at++] = 0x80 | (unit & 0x3f);
  }
  bytes[start] = at - start - 1;
  out.length = at;
  return true;
}

function writeLongText(out: DataOutput, text: string): void {
  out.reserve(3 * text.length + MAX_VINT_BYTES);
  const start = out.length;
  // The length is right for ASCII; for other text it is written again.
  out.writeVInt(text.length);
  const textStart = out.length;
  const size = out.bytes.write(text, textStart);
  if (size !== text.length) {
    if (LONE_SURROGATE.test(text)) {
      refuse('Text', text, 'whole characters, and this has half of one. Split with [...text], not by index');
    }
    out.bytes.copyWithin(start + MAX_VINT_BYTES, textStart, textStart + size);
    out.length = start;
    out.writeVInt(size);
    out.bytes.copyWithin(out.length, start + MAX_VINT_BYTES, start + MAX_VINT_BYTES + size);
  }
  out.length += size;
}

/** The text from `start` to the input's position, if it is ASCII and fits a call that costs far less than a decoder. */
function readShortAscii({ bytes: b, position }: DataInput, start: number): string | undefined {
  if (position - start > SHORT_ASCII || start + SHORT_ASCII > b.length) return undefined;
  for (let at = start; at < position; at++) if (b[at] >= 0x80) return undefined;
  // prettier-ignore
  return String.fromCharCode(
    b[start], b[start + 1], b[start + 2], b[start + 3], b[start + 4], b[start + 5],
    b[start + 6], b[start + 7], b[start + 8], b[start + 9], b[start + 10], b[start + 11],
  ).slice(0, position - start);
}

function copyNext(input: DataInput, length: number): Buffer {
  return Buffer.from(input.readBytes(length));
}

const storedAsText: Omit<RawWritable, 'read'> = {
  className: 'org.apache.hadoop.io.Text',
  headerSize: vintSize,
  hash: (input) => hashNext(input, input.readVInt()),
  writeSortKey: (input, out) => writeEscaped(input, input.readVInt(), out),
  writeText: (input, out) => out.writeRange(input, input.skip(input.readVInt()), input.position),
};

/** A string, stored as UTF-8. */
export const Text: Writable<string> = {
  ...storedAsText,
  write(out, text) {
    if (typeof text !== 'string') refuse('Text', text, 'a string');
    if (text.length > SHORT_TEXT || !writeShortText(out, text)) writeLongText(out, text);
  },
  read(input) {
    const start = input.skip(input.readVInt());
    const short = readShortAscii(input, start);
    if (short !== undefined) return short;
    const text = input.bytes.toString(undefined, start, input.position);
    if (text.includes('\ufffd') && !isUtf8(input.bytes.subarray(start, input.position))) {
      throw illegalArgument(`The Text "${text.slice(0, 60)}" is not UTF-8: read it as TextBytes`);
    }
    return text;
  },
};

/** Hadoop's Text with its bytes left as they are. */
export const TextBytes: Writable<Buffer> = {
  ...storedAsText,
  write(out, bytes) {
    if (!(bytes instanceof Uint8Array)) refuse('TextBytes', bytes, 'a Buffer');
    out.writeVInt(bytes.length);
    out.writeBytes(bytes);
  },
  read: (input) => copyNext(input, input.readVInt()),
};

/** Like `TextBytes`, with no copy: a slice that was read is valid only until the next record. */
export const TextSlice: Writable<DataInput> = {
  ...storedAsText,
  write(out, slice) {
    out.writeVInt(slice.remaining);
    out.writeRest(slice);
  },
  read: (input) => new DataInput().point(input, input.skip(input.readVInt()), input.position),
};

export const Bytes: Writable<Buffer> = {
  className: 'org.apache.hadoop.io.BytesWritable',
  headerSize: () => 4,
  write(out, bytes) {
    if (!(bytes instanceof Uint8Array)) refuse('Bytes', bytes, 'a Buffer');
    out.writeInt(bytes.length);
    out.writeBytes(bytes);
  },
  read: (input) => copyNext(input, input.readInt()),
  hash: (input) => hashNext(input, input.readInt()),
  writeSortKey: (input, out) => writeEscaped(input, input.readInt(), out),
  writeText(input, out) {
    const hex = input.readBytes(input.readInt()).toString('hex');
    out.writeAscii(hex.replace(/..(?=.)/g, '$& '));
  },
};
