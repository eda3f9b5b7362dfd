import { closeSync, openSync, readSync } from 'node:fs';
import { endOfFile, ioError } from '../../../common/errors.ts';
import { DataInput, type DataOutput } from '../../../common/writables/index.ts';
import type { RecordCursor, RecordTypes } from '../../api/output-format.ts';

// Everywhere, records are framed as in an IFile: the key's length and the value's as VInts, then both.

/** Both lengths, after a segment's last record. */
export const END_MARKER = -1;
const MAX_HEADER_BYTES = 10;
const READ_BYTES = 128 * 1024;

export interface SortedCursor extends RecordCursor {
  /** How many times in a row the current record occurs. */
  readonly repeats: number;
}

export interface FileRange {
  readonly path: string;
  readonly offset: number;
  readonly length: number;
  /** Told how many records an IFile segment held, once it has been read. */
  readonly onCounted?: (records: number) => void;
}

/** Serialises in place, and leaves nothing behind if a Writable refuses. Returns the size of the data. */
export function writeRecord<K, V>(out: DataOutput, types: RecordTypes<K, V>, key: K, value: V): number {
  const start = out.advance(2);
  let keyEnd: number;
  try {
    types.key.write(out, key);
    keyEnd = out.length;
    types.value.write(out, value);
  } catch (error) {
    out.length = start;
    throw error;
  }
  const keyLength = keyEnd - start - 2;
  const valueLength = out.length - keyEnd;
  if ((keyLength | valueLength) < 0x80) {
    out.bytes[start] = keyLength;
    out.bytes[start + 1] = valueLength;
  } else {
    widenHeader(out, start, keyLength, valueLength);
  }
  return keyLength + valueLength;
}

function lengthSize(length: number): number {
  return length < 0x80 ? 1 : 5 - (Math.clz32(length) >> 3);
}

function widenHeader(out: DataOutput, start: number, keyLength: number, valueLength: number): void {
  const extra = lengthSize(keyLength) + lengthSize(valueLength) - 2;
  const end = out.advance(extra);
  out.bytes.copyWithin(start + 2 + extra, start + 2, end);
  out.length = start;
  out.writeVInt(keyLength);
  out.writeVInt(valueLength);
  out.length = end + extra;
}

export function copyRecord(out: DataOutput, { key, value }: RecordCursor): void {
  out.writeVInt(key.remaining);
  out.writeVInt(value.remaining);
  if (key.end === value.position && key.bytes === value.bytes) {
    out.writeRange(key, key.position, value.end);
  } else {
    out.writeRest(key);
    out.writeRest(value);
  }
}

/** Reads framed records from memory or from a local file, up to their end or to an IFile's end marker. */
export class RecordReader implements SortedCursor {
  readonly key = new DataInput();
  readonly value = new DataInput();
  readonly repeats = 1;
  private readonly input = new DataInput();
  private unread: FileRange | undefined;
  private onCounted: FileRange['onCounted'];
  private count = 0;

  constructor(source: Buffer | FileRange) {
    if (Buffer.isBuffer(source)) this.input.reset(source);
    else [this.unread, this.onCounted] = [source, source.onCounted];
  }

  next(): boolean {
    const { input } = this;
    if (input.remaining < MAX_HEADER_BYTES) {
      this.fill(MAX_HEADER_BYTES);
      if (input.remaining === 0) return false;
    }
    const keyLength = input.readVInt();
    const valueLength = input.readVInt();
    if (keyLength < 0 || valueLength < 0) {
      if (keyLength !== END_MARKER || valueLength !== END_MARKER) {
        throw ioError(`Map output is damaged: a record has the lengths ${keyLength} and ${valueLength}`);
      }
      input.position = input.end;
      this.unread = undefined;
      this.onCounted?.(this.count);
      return false;
    }
    if (input.remaining < keyLength + valueLength) this.fill(keyLength + valueLength);
    this.count++;
    const start = input.skip(keyLength + valueLength);
    this.key.point(input, start, start + keyLength);
    this.value.point(input, start + keyLength, input.position);
    return true;
  }

  /** The file is open only while it is read, so a wide merge holds no descriptors and a failed one leaks none. */
  private fill(wanted: number): void {
    if (!this.unread) return;
    const { path, offset, length } = this.unread;
    const { bytes, position, end, remaining } = this.input;
    const capacity = Math.min(Math.max(wanted, READ_BYTES), remaining + length);
    const buffer = capacity <= bytes.length ? bytes : Buffer.allocUnsafeSlow(capacity);
    bytes.copy(buffer, 0, position, end);
    const count = Math.min(length, buffer.length - remaining);
    const file = openSync(path, 'r');
    try {
      if (readSync(file, buffer, remaining, count, offset) < count) throw endOfFile(`${path} is cut short`);
    } finally {
      closeSync(file);
    }
    this.input.reset(buffer, 0, remaining + count);
    this.unread = count < length ? { path, offset: offset + count, length: length - count } : undefined;
  }
}
