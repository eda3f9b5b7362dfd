import { defineJob, Int, struct, Text } from 'tusker';

// TODO: the largest amount must come first. 金额最大的要排在最前。
const Key = struct({ customer: Text, amount: Int });

export default defineJob({
  reducers: 2,
  mapOutput: { key: Key, value: Int },
  output: { key: Text, value: Text },
  map(_offset, line, context) {
    const [, customer, amount] = line.split('\t');
    context.write({ customer, amount: Number(amount) }, Number(amount));
  },
  // TODO: bring all of a customer's amounts to one call of reduce. 让同一顾客的所有金额进入同一次 reduce 调用。
  reduce: ({ customer }, amounts, context) => context.write(customer, [...amounts].join(' ')),
});
