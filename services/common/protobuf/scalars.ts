import type { Long, Reader, Writer } from 'protobufjs/minimal.js';

export const WireType = { varint: 0, fixed64: 1, delimited: 2, fixed32: 5 } as const;

export interface FieldType<Out, In = Out> {
  readonly wireType: number;
  write(writer: Writer, value: In): void;
  read(reader: Reader): Out;
}

function scalar<Out, In = Out>(
  wireType: number,
  write: (writer: Writer, value: In) => void,
  read: (reader: Reader) => Out,
): FieldType<Out, In> {
  return { wireType, write, read };
}

/** Java's `Long.MAX_VALUE` as a number. It and anything larger encode as that exact value. */
export const LONG_MAX = 2 ** 63;

const LONG_MAX_BITS: Long = { low: -1, high: 0x7fffffff, unsigned: false };

const saturated = (value: number): number | Long => (value >= LONG_MAX ? LONG_MAX_BITS : value);
const toNumber = ({ low, high }: Long): number => (high | 0) * 2 ** 32 + (low >>> 0);

const { varint, fixed32, fixed64, delimited } = WireType;

/** A type that protobufjs reads and writes as it is. */
function plain<T>(wireType: number, name: keyof Reader & keyof Writer): FieldType<T> {
  type Methods = Record<typeof name, (value?: T) => T>;
  return scalar<T>(
    wireType,
    (writer, value) => (writer as unknown as Methods)[name](value),
    (reader) => (reader as unknown as Methods)[name](),
  );
}

export const bool = plain<boolean>(varint, 'bool');
export const int32 = plain<number>(varint, 'int32');
export const uint32 = plain<number>(varint, 'uint32');
export const sint32 = plain<number>(varint, 'sint32');
export const sfixed32 = plain<number>(fixed32, 'sfixed32');
export const float = plain<number>(fixed32, 'float');
export const double = plain<number>(fixed64, 'double');
export const string = plain<string>(delimited, 'string');

export const bytes = scalar<Buffer, Uint8Array>(
  delimited,
  (writer, value) => writer.bytes(value),
  (reader) => reader.bytes() as Buffer,
);

/** Serves `uint64` fields too: Java holds both in a signed long, so -1 travels in either. Exact to 2^53. */
export const int64 = scalar<number>(
  varint,
  (writer, value) => writer.int64(saturated(value)),
  (reader) => toNumber(reader.int64()),
);

export const sint64 = scalar<number>(
  varint,
  (writer, value) => writer.sint64(saturated(value)),
  (reader) => toNumber(reader.sint64()),
);

export const sfixed64 = scalar<number>(
  fixed64,
  (writer, value) => writer.sfixed64(saturated(value)),
  (reader) => toNumber(reader.sfixed64()),
);

/** An `int64` or `uint64` field whose every bit matters. */
export const bigint64 = scalar<bigint>(
  varint,
  (writer, value) => {
    const low = Number(BigInt.asIntN(32, value));
    writer.int64({ low, high: Number(BigInt.asIntN(32, value >> 32n)), unsigned: false });
  },
  (reader) => {
    const { low, high } = reader.int64();
    return (BigInt(high | 0) << 32n) | BigInt(low >>> 0);
  },
);

/** Values are the names. As in proto2, an unknown number decodes as an absent field. */
export function enumeration<const Numbers extends Record<string, number>>(
  numbers: Numbers,
): FieldType<keyof Numbers & string> {
  type Name = keyof Numbers & string;
  const names = new Map(Object.entries(numbers).map(([name, number]) => [number, name]));
  return scalar<Name>(
    varint,
    (writer, name) => writer.int32(numbers[name]),
    (reader) => names.get(reader.int32()) as Name,
  );
}
