// Sorts TeraGen's rows. It needs no map and no reduce function: the shuffle sorts, and the partitioner gives
// each reducer one range of the keys.
import { defineJob, totalOrderPartitioner } from 'tusker';
import { teraInput, teraOutput, teraRows } from './support/tera-formats.ts';

export default defineJob({
  name: 'TeraSort',
  inputFormat: teraInput,
  mapOutput: teraRows,
  partitionBy: totalOrderPartitioner(),
  outputFormat: teraOutput,
});
