export { Bytes, hashBytes, Text, TextBytes, TextSlice } from './byte-strings.ts';
export { arrayOf, descending, mapOf, oneOf, struct, type Struct, type Tagged } from './composites.ts';
export { DataInput } from './data-input.ts';
export { DataOutput } from './data-output.ts';
export { writableNamed } from './names.ts';
export * from './numbers.ts';
export { deserialize, serialize } from './writable.ts';
export type { KeyHash, RawWritable, SortKeyOrder, ValueOf, Writable } from './writable.ts';
