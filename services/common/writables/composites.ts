import type { DataInput } from './data-input.ts';
import type { DataOutput } from './data-output.ts';
import {
  refuse,
  type KeyHash,
  type RawWritable,
  type SortKeyOrder,
  type ValueOf,
  type Writable,
} from './writable.ts';

const TAB = 9;

type AnyWritable = RawWritable & { readonly write: (out: DataOutput, value: never) => void };

export type StructValue<Fields> = { [Name in keyof Fields]: ValueOf<Fields[Name]> };

export interface Struct<T> extends Writable<T> {
  /** These fields alone, as a job's `partitionBy`, `sortBy` or `groupBy`. */
  by(...names: (keyof T & string)[]): SortKeyOrder & KeyHash;
}

function mix(hash: number, next: number): number {
  return (Math.imul(hash, 31) + next) | 0;
}

/** An object of named fields. It sorts by each field in turn, and prints them with tabs between. */
export function struct<Fields extends Record<string, AnyWritable>>(
  fields: Fields,
): Struct<StructValue<Fields>> {
  const names = Object.keys(fields);
  const types = Object.values(fields) as Writable<unknown>[];
  return {
    className: `tusker.Struct<${types.map(({ className }) => className).join(',')}>`,
    write(out, value) {
      if (typeof value !== 'object' || value === null) refuse('A struct', value, `{ ${names.join(', ')} }`);
      for (let i = 0; i < types.length; i++) types[i].write(out, value[names[i]]);
    },
    read(input) {
      const value: Record<string, unknown> = {};
      for (let i = 0; i < types.length; i++) value[names[i]] = types[i].read(input);
      return value as StructValue<Fields>;
    },
    ...inTurn(types),
    writeText(input, out) {
      for (let i = 0; i < types.length; i++) {
        if (i > 0) out.writeByte(TAB);
        types[i].writeText(input, out);
      }
    },
    by(...chosen) {
      const indexOf = (name: string): number =>
        names.includes(name) ? names.indexOf(name) : refuse('by()', name, `one of ${names.join(', ')}`);
      const indexes = chosen.map(indexOf);
      const areLeading = indexes.every((index, place) => index === place);
      return areLeading
        ? inTurn(types.slice(0, indexes.length))
        : inTurn(indexes.map((i) => fieldAt(types, i)));
    },
  };
}

function inTurn(parts: readonly (SortKeyOrder & KeyHash)[]): SortKeyOrder & KeyHash {
  return {
    hash(input) {
      let hash = 0;
      for (let i = 0; i < parts.length; i++) hash = mix(hash, parts[i].hash(input));
      return hash;
    },
    writeSortKey(input, out) {
      for (let i = 0; i < parts.length; i++) parts[i].writeSortKey(input, out);
    },
  };
}

/** Reads one field from the middle of a struct, and goes back to the struct's start. */
function fieldAt(types: readonly RawWritable[], index: number): SortKeyOrder & KeyHash {
  const seek = (input: DataInput): number => {
    const start = input.position;
    // Hashing is the cheapest way past a field: it makes no object.
    for (let i = 0; i < index; i++) types[i].hash(input);
    return start;
  };
  return {
    hash(input) {
      const start = seek(input);
      const hash = types[index].hash(input);
      input.position = start;
      return hash;
    },
    writeSortKey(input, out) {
      const start = seek(input);
      types[index].writeSortKey(input, out);
      input.position = start;
    },
  };
}

export type Tagged<Types> = {
  [Tag in keyof Types]: { readonly tag: Tag; readonly value: Types[Tag] };
}[keyof Types];

/** A value of one of several types, with a tag that says which. It sorts by tag, in the order given. */
export function oneOf<Choices extends Record<string, AnyWritable>>(
  choices: Choices,
): Writable<Tagged<StructValue<Choices>>> {
  const tags = Object.keys(choices);
  const types = Object.values(choices) as Writable<unknown>[];
  return {
    className: `tusker.OneOf<${types.map(({ className }) => className).join(',')}>`,
    write(out, tagged) {
      const index = tags.indexOf(tagged?.tag as string);
      if (index < 0) refuse('oneOf()', tagged, `{ tag, value } with a tag among ${tags.join(', ')}`);
      out.writeVInt(index);
      types[index].write(out, tagged.value);
    },
    read(input) {
      const index = input.readVInt();
      return { tag: tags[index], value: types[index].read(input) } as Tagged<StructValue<Choices>>;
    },
    hash: (input) => types[input.readVInt()].hash(input),
    writeSortKey(input, out) {
      const index = input.readVInt();
      out.writeVInt(index);
      types[index].writeSortKey(input, out);
    },
    writeText: (input, out) => types[input.readVInt()].writeText(input, out),
  };
}

/** The same type, sorted from the greatest to the least. */
export function descending<T>(type: Writable<T>): Writable<T> {
  return {
    ...type,
    headerSize: undefined,
    writeSortKey(input, out) {
      const start = out.length;
      type.writeSortKey(input, out);
      for (let at = start; at < out.length; at++) out.bytes[at] ^= 0xff;
    },
  };
}

/** Stored as Hadoop's ArrayWritable is. It prints as `[a, b]`. */
export function arrayOf<T>(item: Writable<T>): Writable<T[]> {
  return {
    className: `tusker.Array<${item.className}>`,
    write(out, items) {
      if (!Array.isArray(items)) refuse('arrayOf()', items, 'an array');
      out.writeInt(items.length);
      for (const each of items) item.write(out, each);
    },
    read(input) {
      const items: T[] = [];
      for (let left = input.readInt(); left > 0; left--) items.push(item.read(input));
      return items;
    },
    hash(input) {
      let hash = 1;
      for (let left = input.readInt(); left > 0; left--) hash = mix(hash, item.hash(input));
      return hash;
    },
    writeSortKey(input, out) {
      for (let left = input.readInt(); left > 0; left--) {
        out.writeByte(1);
        item.writeSortKey(input, out);
      }
      out.writeByte(0);
    },
    writeText: (input, out) => writeList(input, out, '[]', () => item.writeText(input, out)),
  };
}

/** A Map, which keeps the order of its entries. It prints as `{a=1, b=2}`. */
export function mapOf<K, V>(key: Writable<K>, value: Writable<V>): Writable<Map<K, V>> {
  const entries = arrayOf(struct({ 0: key, 1: value }));
  return {
    ...entries,
    className: `tusker.Map<${key.className},${value.className}>`,
    write(out, map) {
      if (!(map instanceof Map)) refuse('mapOf()', map, 'a Map');
      entries.write(out, [...map]);
    },
    read: (input) => new Map(entries.read(input).map((entry) => [entry[0], entry[1]])),
    writeText: (input, out) =>
      writeList(input, out, '{}', () => {
        key.writeText(input, out);
        out.writeAscii('=');
        value.writeText(input, out);
      }),
  };
}

function writeList(input: DataInput, out: DataOutput, brackets: string, writeItem: () => void): void {
  out.writeAscii(brackets[0]);
  for (let left = input.readInt(); left > 0; left--) {
    writeItem();
    if (left > 1) out.writeAscii(', ');
  }
  out.writeAscii(brackets[1]);
}
