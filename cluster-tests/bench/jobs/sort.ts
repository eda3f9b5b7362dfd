import { defineJob, Text } from 'tusker';

export default defineJob({
  mapOutput: { key: Text, value: Text },
  map: (_offset, line, context) => context.write(line.slice(0, 10), line.slice(10)),
});
