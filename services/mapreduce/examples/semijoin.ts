// A semi-join, for when the customers are too many for memory but their ids are not. A first job lists the ids.
// The second is a reduce-side join, written out in full, whose maps drop unmatched orders before the shuffle.
import { Byte, Null, Text, defineJob, multipleInputs, oneOf, struct, type Main } from 'tusker';
import { cachedRecords, records, text } from './support/records.ts';
import { UNCOMPRESSED, withScratch } from './support/scratch.ts';
import { CustomerOrder, customerLine, orderLine } from './support/tables.ts';

/** The table's number sorts a customer's own rows ahead of the orders. */
const Key = struct({ customer: Text, table: Byte });

export const listIds = defineJob({
  name: 'semi-join: ids',
  reducers: 1,
  inputFormat: records(customerLine),
  mapOutput: { key: Text, value: Null },
  map: (_offset, { customer }, context) => context.write(customer, null),
  reduce: (customer, _copies, context) => context.write(customer, null),
});

export const join = defineJob({
  name: 'semi-join',
  inputFormat: multipleInputs({
    customers: { format: records(customerLine) },
    orders: { format: records(orderLine) },
  }),
  mapOutput: { key: Key, value: oneOf({ name: Text, order: struct({ order: Text, product: Text }) }) },
  output: { key: Text, value: CustomerOrder },
  map: {
    setup: (context) => new Set(cachedRecords(context, 'ids', text, 'utf-8')),
    each(_offset, { tag, value: row }, context, ids) {
      const { customer } = row;
      if (tag === 'customers') context.write({ customer, table: 0 }, { tag: 'name', value: row.name });
      else if (ids.has(customer)) context.write({ customer, table: 1 }, { tag: 'order', value: row });
    },
  },
  partitionBy: Key.by('customer'),
  groupBy: Key.by('customer'),
  reduce({ customer }, rows, context) {
    const names: string[] = [];
    for (const { tag, value } of rows) {
      if (tag === 'name') names.push(value);
      else for (const name of names) context.write(customer, { name, ...value });
    }
  },
});

export const main: Main = async (driver) => {
  const [customers, orders, output] = driver.args;
  await withScratch(driver, output, async (scratch) => {
    await driver.run(listIds, { input: customers, output: scratch, conf: UNCOMPRESSED });
    await driver.run(join, { input: [customers, orders], output, files: [`${scratch}/part-r-00000#ids`] });
  });
};
