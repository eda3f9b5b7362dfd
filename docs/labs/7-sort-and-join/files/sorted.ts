import { defineJob, Int, Text } from 'tusker';

export default defineJob({
  reducers: 3,
  mapOutput: { key: Int, value: Text },
  map(_offset, line, context) {
    const [order, , amount] = line.split('\t');
    context.write(Number(amount), order);
  },
  // TODO: choose a partitioner. 选择一个分区器。
});
