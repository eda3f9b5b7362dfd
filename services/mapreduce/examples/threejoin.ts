// Joins customers, orders and products. One shuffle joins on one key, so this takes two jobs: the reduce-side
// join on the customer, and then a join of its result on the product.
import { Text, reduceSideJoin, sequenceFileInput, sequenceFileOutput, struct, type Main } from 'tusker';
import { joinOnCustomer } from './reducejoin.ts';
import { records } from './support/records.ts';
import { withScratch } from './support/scratch.ts';
import { CustomerOrder, productLine } from './support/tables.ts';

export const joinCustomers = joinOnCustomer(sequenceFileOutput());

export const joinProducts = reduceSideJoin({
  name: 'three-table join',
  key: Text,
  left: {
    format: records(productLine),
    value: Text,
    map: (_offset, { product, title }, context) => context.write(product, title),
  },
  right: {
    format: sequenceFileInput({ key: Text, value: CustomerOrder }),
    value: struct({ order: Text, name: Text }),
    map: (_customer, row, context) => context.write(row.product, row),
  },
  output: { key: Text, value: struct({ name: Text, title: Text }) },
  join(_product, titles, orders, context) {
    for (const { order, name } of orders) {
      for (const title of titles) context.write(order, { name, title });
    }
  },
});

export const main: Main = async (driver) => {
  const [customers, orders, products, output] = driver.args;
  await withScratch(driver, output, async (scratch) => {
    await driver.run(joinCustomers, { input: [customers, orders], output: scratch });
    await driver.run(joinProducts, { input: [products, scratch], output });
  });
};
