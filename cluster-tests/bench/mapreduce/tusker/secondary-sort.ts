import { defineJob, Int, Long, struct, Text } from 'tusker';

const SensorAndTime = struct({ sensor: Text, time: Long });

export default defineJob({
  mapOutput: { key: SensorAndTime, value: Int },
  output: { key: Text, value: Text },
  map(_offset, line, context) {
    const [sensor, time, reading] = line.split('\t');
    context.write({ sensor, time: Number(time) }, Number(reading));
  },
  partitionBy: SensorAndTime.by('sensor'),
  groupBy: SensorAndTime.by('sensor'),
  reduce: ({ sensor }, readings, context) => context.write(sensor, [...readings].join(',')),
});
