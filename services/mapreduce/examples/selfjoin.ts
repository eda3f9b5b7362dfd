// Joins a table of children and parents with itself, to find grandparents. Each row is sent twice, once to
// each of its two people; a person's children and parents then meet in one call of reduce.
import { Bool, Text, defineJob, struct } from 'tusker';
import { columns, records, text } from './support/records.ts';

export default defineJob({
  name: 'self join',
  inputFormat: records(columns({ child: text, parent: text })),
  mapOutput: { key: Text, value: struct({ name: Text, isParent: Bool }) },
  output: { key: Text, value: Text },
  map(_offset, { child, parent }, context) {
    context.write(child, { name: parent, isParent: true });
    context.write(parent, { name: child, isParent: false });
  },
  reduce(_person, relatives, context) {
    const children: string[] = [];
    const parents: string[] = [];
    for (const { name, isParent } of relatives) (isParent ? parents : children).push(name);
    for (const grandchild of children) {
      for (const grandparent of parents) context.write(grandchild, grandparent);
    }
  },
});
