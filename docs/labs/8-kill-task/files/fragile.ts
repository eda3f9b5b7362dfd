import { defineJob, Int, sum, Text } from 'tusker';

export default defineJob({
  name: 'fragile',
  mapOutput: { key: Text, value: Int },
  map(_offset, line, context) {
    const [, page] = line.split(' ');
    context.write(page.toLowerCase(), 1);
  },
  reduce: sum,
});
