// Sorts lines by their first tab-separated field, across all reducers. A sample of the keys gives each reducer
// its own range, so the part files, read in order, are one sorted file.
import { Text, defineJob, keyValueTextInput, randomSampler, totalOrderPartitioner } from 'tusker';

export default defineJob({
  name: 'total sort',
  conf: { 'mapreduce.job.reduces': 3 },
  inputFormat: keyValueTextInput(),
  mapOutput: { key: Text, value: Text },
  map(key, value, context) {
    if ((key + value).trim() !== '') context.write(key, value);
  },
  partitionBy: totalOrderPartitioner(randomSampler(0.1, 1000)),
});
