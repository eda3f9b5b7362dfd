import { defineJob, Int, sum, Text } from 'tusker';

export default defineJob({
  mapOutput: { key: Text, value: Int },
  map(_offset, line, context) {
    // TODO: write each word of the line instead. 改为输出这一行中的每个单词。
    context.write(line, 1);
  },
  reduce: sum,
});
