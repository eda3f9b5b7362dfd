import { reduceSideJoin, Text } from 'tusker';

export default reduceSideJoin({
  key: Text,
  left: {
    value: Text,
    map(_offset, line, context) {
      const [customer, name] = line.split('\t');
      context.write(customer, name);
    },
  },
  right: {
    value: Text,
    map(_offset, line, context) {
      const [order, customer, product, amount] = line.split('\t');
      context.write(customer, `${order}\t${product}\t${amount}`);
    },
  },
  output: { key: Text, value: Text },
  join(customer, names, orders, context) {
    for (const order of orders) {
      for (const name of names) context.write(customer, `${name}\t${order}`);
    }
  },
});
