// Multiplies two sparse matrices. The first job joins A's column k with B's row k and writes each product under
// the cell that it belongs to; the second adds up each cell's products.
import {
  Double,
  Long,
  defineJob,
  reduceSideJoin,
  sequenceFileInput,
  sequenceFileOutput,
  struct,
  sum,
} from 'tusker';
import type { Main } from 'tusker';
import { columns, decimal, integer, records } from './support/records.ts';
import { withScratch } from './support/scratch.ts';

const entries = records(columns({ row: integer, column: integer, value: decimal }));
const cells = { key: struct({ row: Long, column: Long }), value: Double };

export const multiply = reduceSideJoin({
  name: 'matrix multiply: products',
  key: Long,
  left: {
    format: entries,
    value: struct({ row: Long, value: Double }),
    map: (_offset, entry, context) => context.write(entry.column, entry),
  },
  right: {
    format: entries,
    value: struct({ column: Long, value: Double }),
    map: (_offset, entry, context) => context.write(entry.row, entry),
  },
  output: cells,
  outputFormat: sequenceFileOutput(),
  join(_k, columnOfA, rowOfB, context) {
    for (const b of rowOfB) {
      for (const a of columnOfA) context.write({ row: a.row, column: b.column }, a.value * b.value);
    }
  },
});

export const addUp = defineJob({
  name: 'matrix multiply: sums',
  inputFormat: sequenceFileInput(cells),
  mapOutput: cells,
  combine: sum,
  reduce: sum,
});

export const main: Main = async (driver) => {
  const [a, b, output] = driver.args;
  await withScratch(driver, output, async (scratch) => {
    await driver.run(multiply, { input: [a, b], output: scratch });
    await driver.run(addUp, { input: scratch, output });
  });
};
