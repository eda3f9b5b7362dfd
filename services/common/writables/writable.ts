import { inspect } from 'node:util';
import { illegalArgument } from '../errors.ts';
import { DataInput } from './data-input.ts';
import { DataOutput } from './data-output.ts';

/** Orders serialised keys by turning each into bytes that sort the same way, which a radix sort can use. */
export interface SortKeyOrder {
  /** Reads one key and writes its sort key. No sort key may be the start of another. */
  writeSortKey(key: DataInput, out: DataOutput): void;
  /** Where the bytes after a header already sort rightly, the header's size: then nothing is copied. */
  readonly headerSize?: (firstByte: number) => number;
}

export interface KeyHash {
  /** Java's `hashCode()`. */
  hash(key: DataInput): number;
}

/**
 * How plain values of type `T` are stored, ordered, hashed and printed, exactly as the Java class does it.
 * Every method that takes a `DataInput` reads one serialised value from it.
 */
export interface Writable<T> extends SortKeyOrder, KeyHash {
  readonly className: string;
  readonly write: (out: DataOutput, value: T) => void;
  readonly read: (input: DataInput) => T;
  /** Java's `toString()`, as bytes. */
  writeText(input: DataInput, out: DataOutput): void;
}

/** A Writable of any type, for code that handles only the serialised form. */
export type RawWritable = Omit<Writable<unknown>, 'write'>;

export type ValueOf<W> = W extends { readonly read: (input: DataInput) => infer T } ? T : never;

export function serialize<T>(type: Writable<T>, value: T): Buffer {
  const out = new DataOutput();
  type.write(out, value);
  return out.written();
}

export function deserialize<T>(type: Writable<T>, bytes: Buffer): T {
  return type.read(new DataInput(bytes));
}

/** A job file is bundled without a type check, so a value may be anything when it arrives. */
export function refuse(typeName: string, value: unknown, expected: string): never {
  const shown = inspect(value, { maxStringLength: 60, maxArrayLength: 8, depth: 1, breakLength: Infinity });
  throw illegalArgument(`${typeName} cannot hold ${shown}: it takes ${expected}`);
}
