import { message, optional, required, string, type FieldType } from '../../common/protobuf/index.ts';

/** A field that has one form on the wire and a handier one in the program. */
export function mapped<WireOut, WireIn, Value>(
  wire: FieldType<WireOut, WireIn>,
  fromWire: (value: WireOut) => Value,
  toWire: (value: Value) => NoInfer<WireIn>,
): FieldType<Value> {
  return {
    wireType: wire.wireType,
    read: (reader) => fromWire(wire.read(reader)),
    write: (writer, value) => wire.write(writer, toWire(value)),
  };
}

/** Repeated, these are YARN's maps: `new Map(entries)` reads one and `[...map]` writes one. */
export function entryOf<Out extends In, In>(
  type: FieldType<Out, In>,
): FieldType<[string, Out], readonly [string, In]> {
  const Entry = message('Entry', { key: optional(1, string, ''), value: required(2, type) });
  return {
    wireType: Entry.wireType,
    read(reader) {
      const { key, value } = Entry.read(reader);
      return [key, value];
    },
    write: (writer, [key, value]) => Entry.write(writer, { key, value }),
  };
}
