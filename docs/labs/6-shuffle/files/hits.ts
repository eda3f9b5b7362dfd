import { defineJob, Int, sum, Text } from 'tusker';

export default defineJob({
  name: 'hits per page',
  reducers: 2,
  mapOutput: { key: Text, value: Int },
  map(_offset, line, context) {
    const [, page] = line.split(' ');
    context.write(page, 1);
  },
  reduce: sum,
});
