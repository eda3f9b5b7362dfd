import { Int, reduceSideJoin, Text, textInput } from 'tusker';

export default reduceSideJoin({
  key: Text,
  left: {
    format: textInput(),
    value: Text,
    map(_offset, line, context) {
      const [customer, name] = line.split('\t');
      context.write(customer, name);
    },
  },
  right: {
    format: textInput(),
    value: Int,
    map(_offset, line, context) {
      const fields = line.split('\t');
      // TODO: is this the key to join on? 这是用来连接的键吗？
      context.write(fields[0], Number(fields[2]));
    },
  },
  output: { key: Text, value: Int },
  join(_customer, names, amounts, context) {
    // TODO: write the total instead of the count. 改为输出总金额，而不是订单数。
    const result = [...amounts].length;
    for (const name of names) context.write(name, result);
  },
});
