// A map-side, or replicated, join. The customers are few enough for every map to hold them all, so the
// DistributedCache brings each map a copy, and nothing is shuffled.
import { Text, defineJob, type Main, type TaskContext } from 'tusker';
import { cachedRecords, records } from './support/records.ts';
import { CustomerOrder, customerLine, orderLine } from './support/tables.ts';

function namesByCustomer(context: TaskContext): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const { customer, name } of cachedRecords(context, 'customers', customerLine)) {
    names.set(customer, [...(names.get(customer) ?? []), name]);
  }
  return names;
}

export const join = defineJob({
  name: 'map-side join',
  reducers: 0,
  inputFormat: records(orderLine),
  mapOutput: { key: Text, value: CustomerOrder },
  map: {
    setup: namesByCustomer,
    each(_offset, { customer, order, product }, context, names) {
      for (const name of names.get(customer) ?? []) context.write(customer, { name, order, product });
    },
  },
});

export const main: Main = async (driver) => {
  const [customers, orders, output] = driver.args;
  const files = [`${await driver.fileSystems.qualify(customers)}#customers`];
  await driver.run(join, { input: orders, output, files });
};
