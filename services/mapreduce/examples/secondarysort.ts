// Sorts names downwards, and each name's values upwards. Only keys are sorted, so the rank joins the key;
// partitioning and grouping by the name alone then bring a name's values to one call of reduce, in order.
import { Long, Text, defineJob, descending, struct } from 'tusker';
import { columns, integer, records, text } from './support/records.ts';

const NameAndRank = struct({ name: descending(Text), rank: Long });

export default defineJob({
  name: 'secondary sort',
  inputFormat: records(columns({ name: text, rank: integer, label: text })),
  mapOutput: { key: NameAndRank, value: Text },
  output: { key: Text, value: Text },
  map: (_offset, { name, rank, label }, context) => context.write({ name, rank }, `(${rank},${label})`),
  partitionBy: NameAndRank.by('name'),
  groupBy: NameAndRank.by('name'),
  reduce: ({ name }, entries, context) => context.write(name, [...entries].join(' ')),
});
