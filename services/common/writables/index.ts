export { DataInput } from './data-input.ts';
export { DataOutput } from './data-output.ts';
export { deserialize, serialize, type RawWritable, type SortKeyOrder, type Writable } from './writable.ts';
