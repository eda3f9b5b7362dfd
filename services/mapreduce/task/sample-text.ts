import { inspect } from 'node:util';
import { DataInput, DataOutput, type RawWritable } from '../../common/writables/index.ts';

const MAX_LENGTH = 120;
/** Printing takes time in proportion, so a larger value is only measured. */
const MAX_PRINTED_BYTES = 64 * 1024;

const shorten = (text: string): string => (text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text);

function startOf(bytes: Buffer, start: number, end: number): string {
  return shorten(bytes.toString('utf8', start, Math.min(end, start + 4 * MAX_LENGTH)));
}

/** The start of a serialised value, as a text output would print it. `input` is not moved. */
export function printStored(type: RawWritable, input: DataInput): string {
  const measure = `(${input.remaining} bytes)`;
  if (input.remaining > MAX_PRINTED_BYTES) return measure;
  const out = new DataOutput(MAX_LENGTH);
  try {
    type.writeText(new DataInput().point(input, input.position, input.end), out);
  } catch {
    // A job that never prints this type must not fail for the sake of a sample.
    return measure;
  }
  return startOf(out.bytes, 0, out.length);
}

/** The start of whatever an input format gave. */
export function printAny(value: unknown): string {
  if (typeof value === 'string') return shorten(value);
  if (value instanceof DataInput) return startOf(value.bytes, value.position, value.end);
  return shorten(inspect(value, { maxStringLength: MAX_LENGTH, maxArrayLength: 16, breakLength: Infinity }));
}
