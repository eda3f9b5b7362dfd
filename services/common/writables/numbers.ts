import type { DataInput } from './data-input.ts';
import type { DataOutput } from './data-output.ts';
import { refuse, type Writable } from './writable.ts';

const PACKAGE = 'org.apache.hadoop.io';
const INT_RANGE = 'a whole number of 32 bits; Long takes larger ones, and Double fractions';
const LONG_RANGE = 'a whole number below 2 ** 53; BigLong takes larger ones, and Double fractions';

function isInt(value: unknown): boolean {
  return typeof value === 'number' && (value | 0) === value;
}

/** With its sign bit flipped, a big-endian integer sorts as unsigned bytes do. */
function writeSignFlipped(input: DataInput, size: number, out: DataOutput): void {
  out.writeRange(input, input.skip(size), input.position);
  out.bytes[out.length - size] ^= 0x80;
}

/** A negative IEEE number grows as it falls, so all of its bits are flipped. */
function writeFloatSortKey(input: DataInput, size: number, out: DataOutput): void {
  const isNegative = input.bytes[input.position] >= 0x80;
  if (!isNegative) return writeSignFlipped(input, size, out);
  for (let left = size; left > 0; left--) out.writeByte(~input.readByte());
}

/** Hadoop hashes a 64-bit value by its low half alone. */
function readLowHalf(input: DataInput): number {
  return input.view.getInt32(input.skip(8) + 4);
}

/** Java's layout of the fewest digits that identify the number: `1.0`, `1.0E7`. */
function javaDecimal(value: number, shortest: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, 0) ? '0.0' : '-0.0';
  const size = Math.abs(shortest);
  if (size >= 1e-3 && size < 1e7) return Number.isInteger(shortest) ? `${shortest}.0` : String(shortest);
  const digits = shortest.toExponential();
  return (digits.includes('.') ? digits : value.toExponential(1)).replace(/e\+?/, 'E');
}

function shortestFloat(value: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return Number(value.toPrecision(9));
}

function smallInteger(name: 'Byte' | 'Short', size: 1 | 2): Writable<number> {
  const unusedBits = 32 - 8 * size;
  const read = (input: DataInput): number => input.bytes.readIntBE(input.skip(size), size);
  return {
    className: `${PACKAGE}.${name}Writable`,
    write(out, value) {
      if (!isInt(value) || (value << unusedBits) >> unusedBits !== value) {
        refuse(name, value, `a whole number of ${8 * size} bits`);
      }
      if (size === 2) out.writeByte(value >> 8);
      out.writeByte(value);
    },
    read,
    hash: read,
    writeSortKey: (input, out) => writeSignFlipped(input, size, out),
    writeText: (input, out) => out.writeAscii(String(read(input))),
  };
}

export const Byte = smallInteger('Byte', 1);
export const Short = smallInteger('Short', 2);

export const Int: Writable<number> = {
  className: `${PACKAGE}.IntWritable`,
  write(out, value) {
    if (!isInt(value)) refuse('Int', value, INT_RANGE);
    out.writeInt(value);
  },
  read: (input) => input.readInt(),
  hash: (input) => input.readInt(),
  writeSortKey: (input, out) => out.writeInt(input.readInt() ^ 0x80000000),
  writeText: (input, out) => out.writeAscii(String(input.readInt())),
};

/** Hadoop's LongWritable in its whole range. */
export const BigLong: Writable<bigint> = {
  className: `${PACKAGE}.LongWritable`,
  write(out, value) {
    if (typeof value !== 'bigint' || BigInt.asIntN(64, value) !== value) {
      refuse('BigLong', value, 'a bigint of 64 bits');
    }
    const at = out.advance(8);
    out.view.setBigInt64(at, value);
  },
  read: (input) => input.view.getBigInt64(input.skip(8)),
  hash: readLowHalf,
  writeSortKey: (input, out) => writeSignFlipped(input, 8, out),
  writeText: (input, out) => out.writeAscii(String(BigLong.read(input))),
};

/** Hadoop's LongWritable as a number. One that a number cannot hold exactly is an error. */
export const Long: Writable<number> = {
  ...BigLong,
  write(out, value) {
    if (!Number.isSafeInteger(value)) refuse('Long', value, LONG_RANGE);
    out.writeLong(value);
  },
  read: (input) => input.readLong(),
};

export const VLong: Writable<number> = {
  className: `${PACKAGE}.VLongWritable`,
  write(out, value) {
    if (!Number.isSafeInteger(value)) refuse('VLong', value, LONG_RANGE);
    out.writeVInt(value);
  },
  read: (input) => input.readVInt(),
  hash: (input) => input.readVInt() | 0,
  writeSortKey(input, out) {
    out.writeLong(input.readVInt());
    out.bytes[out.length - 8] ^= 0x80;
  },
  writeText: (input, out) => out.writeAscii(String(input.readVInt())),
};

export const VInt: Writable<number> = {
  ...VLong,
  className: `${PACKAGE}.VIntWritable`,
  write(out, value) {
    if (!isInt(value)) refuse('VInt', value, INT_RANGE);
    out.writeVInt(value);
  },
};

export const Float: Writable<number> = {
  className: `${PACKAGE}.FloatWritable`,
  write(out, value) {
    if (typeof value !== 'number') refuse('Float', value, 'a number');
    const at = out.advance(4);
    // Every NaN is stored as the same one, so that they sort and group together.
    out.view.setFloat32(at, Number.isNaN(value) ? NaN : value);
  },
  read: (input) => input.view.getFloat32(input.skip(4)),
  hash: (input) => input.readInt(),
  writeSortKey: (input, out) => writeFloatSortKey(input, 4, out),
  writeText(input, out) {
    const value = Float.read(input);
    out.writeAscii(javaDecimal(value, shortestFloat(value)));
  },
};

export const Double: Writable<number> = {
  className: `${PACKAGE}.DoubleWritable`,
  write(out, value) {
    if (typeof value !== 'number') refuse('Double', value, 'a number');
    const at = out.advance(8);
    out.view.setFloat64(at, Number.isNaN(value) ? NaN : value);
  },
  read: (input) => input.view.getFloat64(input.skip(8)),
  hash: readLowHalf,
  writeSortKey: (input, out) => writeFloatSortKey(input, 8, out),
  writeText(input, out) {
    const value = Double.read(input);
    out.writeAscii(javaDecimal(value, value));
  },
};

export const Bool: Writable<boolean> = {
  className: `${PACKAGE}.BooleanWritable`,
  write(out, value) {
    if (typeof value !== 'boolean') refuse('Bool', value, 'true or false');
    out.writeByte(Number(value));
  },
  read: (input) => input.readByte() !== 0,
  hash: (input) => (Bool.read(input) ? 0 : 1),
  writeSortKey: (input, out) => out.writeByte(input.readByte()),
  writeText: (input, out) => out.writeAscii(String(Bool.read(input))),
};

export const Null: Writable<null> = {
  className: `${PACKAGE}.NullWritable`,
  write(_out, value) {
    if (value !== null) refuse('Null', value, 'null');
  },
  read: () => null,
  hash: () => 0,
  writeSortKey: () => undefined,
  writeText: (_input, out) => out.writeAscii('(null)'),
};
