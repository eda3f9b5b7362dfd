// Each distinct line, once. The shuffle does the work: equal keys meet in one call of reduce.
import { Null, Text, defineJob, type Emitter } from 'tusker';
import { records, text } from './support/records.ts';

const once = (line: string, _copies: unknown, context: Emitter<string, null>): void =>
  context.write(line, null);

export default defineJob({
  name: 'remove duplicates',
  inputFormat: records(text),
  mapOutput: { key: Text, value: Null },
  map: (_offset, line, context) => context.write(line, null),
  combine: once,
  reduce: once,
});
