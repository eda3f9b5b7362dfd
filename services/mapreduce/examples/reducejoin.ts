// A reduce-side join of customers and orders. Each row is tagged with its table and sent to the reducer of its
// customer, so both tables may be of any size.
import { Text, reduceSideJoin, struct, textOutput, type Job, type OutputFormat } from 'tusker';
import { records } from './support/records.ts';
import { CustomerOrder, customerLine, orderLine } from './support/tables.ts';

export const joinOnCustomer = (outputFormat: OutputFormat): Job =>
  reduceSideJoin({
    name: 'reduce-side join',
    key: Text,
    left: {
      format: records(customerLine),
      value: Text,
      map: (_offset, { customer, name }, context) => context.write(customer, name),
    },
    right: {
      format: records(orderLine),
      value: struct({ order: Text, product: Text }),
      map: (_offset, row, context) => context.write(row.customer, row),
    },
    output: { key: Text, value: CustomerOrder },
    outputFormat,
    join(customer, names, orders, context) {
      for (const order of orders) {
        for (const name of names) context.write(customer, { name, ...order });
      }
    },
  });

export default joinOnCustomer(textOutput());
