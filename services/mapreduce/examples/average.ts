// The mean for each name. A mean of means would be wrong, so the combiner passes on a sum and a count.
import { Double, Long, Text, defineJob, struct, type ValueOf } from 'tusker';
import { columns, decimal, records, text } from './support/records.ts';

const Total = struct({ sum: Double, count: Long });

function add(parts: Iterable<ValueOf<typeof Total>>): ValueOf<typeof Total> {
  const total = { sum: 0, count: 0 };
  for (const { sum, count } of parts) {
    total.sum += sum;
    total.count += count;
  }
  return total;
}

export default defineJob({
  name: 'average',
  inputFormat: records(columns({ name: text, value: decimal })),
  mapOutput: { key: Text, value: Total },
  output: { key: Text, value: Double },
  map: (_offset, { name, value }, context) => context.write(name, { sum: value, count: 1 }),
  combine: (name, parts, context) => context.write(name, add(parts)),
  reduce(name, parts, context) {
    const { sum, count } = add(parts);
    context.write(name, sum / count);
  },
});
